//! Picture files: what their headers say, and their pixels as upright RGB.

mod fax;
mod framing;
mod pixels;
mod tiff;

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbImage};
pub(crate) use pixels::{fit, on_white, square_pixels, to_rgb};
pub use pixels::{jpeg, shrink};

use crate::limits::check_pixels;
use crate::{Error, Format, Sheet};

/// Checks the header and that the file is whole, without decoding it.
pub(crate) fn sheets(bytes: &[u8], format: Format) -> Result<Vec<Sheet>, Error> {
    if format == Format::Tiff {
        return tiff::sheets(bytes);
    }
    let dpi = framing::check(bytes, format)?;
    let colour = if format == Format::Heic {
        let header = heic_rs::probe(bytes).map_err(Error::damaged)?;
        check_pixels(header.coded_width, header.coded_height)?;
        header.chroma != heic_rs::ChromaFormat::Monochrome
    } else {
        decoder(bytes)?.color_type().has_color()
    };
    Ok(vec![scan(dpi, colour)])
}

/// The sheet of a JPEG whose first and last bytes show that it is whole and within the limits.
/// Most scans are such, and need no opening before they are read. `None` says nothing.
pub fn plain_jpeg(head: &[u8], tail: &[u8; 2]) -> Option<Sheet> {
    let is_whole = crate::sniff(head) == Some(Format::Jpeg) && tail == framing::JPEG_END;
    let (header, _) = is_whole.then(|| framing::jpeg_header(head))??;
    let (width @ 1.., height @ 1.., channels @ (1 | 3)) = header.frame? else { return None };
    check_pixels(width.into(), height.into()).ok()?;
    Some(scan(header.dpi, channels > 1))
}

pub(crate) fn decode(bytes: &[u8], format: Format, index: usize) -> Result<RgbImage, Error> {
    if format == Format::Tiff {
        return tiff::decode(bytes, index);
    }
    if index > 0 {
        return Err(Error::NoSuchPage);
    }
    framing::check(bytes, format)?;
    if format == Format::Heic {
        return decode_heic(bytes);
    }
    let mut decoder = decoder(bytes)?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(on_white(picture))
}

fn scan(dpi: Option<f32>, colour: bool) -> Sheet {
    // Cameras and editors write 72 or 96 whatever the paper's size.
    let dpi = dpi.map(f32::round).filter(|&dpi| dpi > 72.0 && dpi != 96.0);
    Sheet { dpi, colour, ..Sheet::default() }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Error> {
    let decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_pixels(width, height)?;
    Ok(decoder)
}

fn decode_heic(bytes: &[u8]) -> Result<RgbImage, Error> {
    let options = heic_rs::DecodeOptions {
        max_pixels: Some(crate::limits::PIXELS),
        decode_alpha: false,
        ..Default::default()
    };
    let picture = heic_rs::decode(bytes, &options).map_err(Error::damaged)?;
    RgbImage::from_raw(picture.width, picture.height, picture.data).ok_or(Error::CutOff)
}

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooManyPixels,
            ImageError::Unsupported(cause) => Self::Unsupported(cause.to_string()),
            other => Self::damaged(other),
        }
    }
}
