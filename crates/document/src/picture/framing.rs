//! Walks a picture file's outer structure. Decoders fill a cut-off picture with grey and
//! report success, so the end of the file has to be checked apart from them.

use memchr::memmem;

use crate::{Error, Format};

pub(super) const CENTIMETRES_PER_INCH: f32 = 2.54;
pub(super) const JPEG_END: &[u8; 2] = &[0xFF, 0xD9];

/// A file that has its end.
#[derive(Default)]
struct Whole {
    dpi: Option<f32>,
}

/// Fails if the file is cut off, and otherwise gives the resolution that it states.
pub(super) fn check(bytes: &[u8], format: Format) -> Result<Option<f32>, Error> {
    let whole = match format {
        Format::Jpeg => jpeg(bytes),
        Format::Png => png(bytes),
        Format::Webp => webp(bytes),
        _ => heic(bytes),
    };
    whole.map(|whole| whole.dpi).ok_or(Error::CutOff)
}

fn jpeg(bytes: &[u8]) -> Option<Whole> {
    let (header, scan) = jpeg_header(bytes)?;
    // Only an end marker after the scan counts: a thumbnail has one of its own.
    memmem::rfind(scan, JPEG_END).map(|_| Whole { dpi: header.dpi })
}

#[derive(Default)]
pub(super) struct JpegHeader {
    pub dpi: Option<f32>,
    /// Width, height and channels, if it is coded in a usual way: 8 bits, and Huffman tables.
    pub frame: Option<(u16, u16, u8)>,
}

/// The header, and all that follows it.
pub(super) fn jpeg_header(bytes: &[u8]) -> Option<(JpegHeader, &[u8])> {
    const START_OF_SCAN: u8 = 0xDA;
    let mut header = JpegHeader::default();
    let mut rest = bytes.get(2..)?;
    loop {
        match *rest {
            [0xFF, START_OF_SCAN, ..] => return Some((header, rest)),
            [0xFF, marker @ 0xC0..=0xFE, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([high, low]));
                let segment = rest.get(4..2 + length)?;
                if let (0xC0..=0xC2, &[8, y0, y1, x0, x1, channels, ..]) = (marker, segment) {
                    let [width, height] = [[x0, x1], [y0, y1]].map(u16::from_be_bytes);
                    header.frame = Some((width, height, channels));
                }
                header.dpi = header.dpi.or(jfif_dpi(segment));
                rest = &rest[2 + length..];
            }
            _ => rest = rest.get(1..)?,
        }
    }
}

fn jfif_dpi(segment: &[u8]) -> Option<f32> {
    let &[_, _, unit, x0, x1, y0, y1] = segment.strip_prefix(b"JFIF\0")?.first_chunk()?;
    let density = f32::from(u16::from_be_bytes([x0, x1]).min(u16::from_be_bytes([y0, y1])));
    match unit {
        1 => Some(density),
        2 => Some(density * CENTIMETRES_PER_INCH),
        _ => None,
    }
}

fn png(bytes: &[u8]) -> Option<Whole> {
    const PER_METRE: u8 = 1;
    let mut whole = Whole::default();
    let mut rest = bytes.get(8..)?;
    loop {
        match rest.get(4..8)? {
            b"IEND" => return Some(whole),
            b"pHYs" if rest.get(16) == Some(&PER_METRE) => {
                let density = big_endian(&rest[8..])?.min(big_endian(&rest[12..])?);
                whole.dpi = Some(density as f32 / 100.0 * CENTIMETRES_PER_INCH);
            }
            _ => {}
        }
        rest = rest.get(12 + big_endian(rest)?..)?;
    }
}

fn webp(bytes: &[u8]) -> Option<Whole> {
    let length = u32::from_le_bytes(*bytes.get(4..)?.first_chunk()?) as usize;
    (bytes.len() >= 8 + length).then(Whole::default)
}

fn heic(bytes: &[u8]) -> Option<Whole> {
    let mut rest = bytes;
    loop {
        let length = match big_endian(rest)? {
            0 => rest.len(),
            1 => u64::from_be_bytes(*rest.get(8..)?.first_chunk()?).try_into().ok()?,
            length => length,
        };
        let (found, after) = rest.split_at_checked(length)?;
        if found.get(4..8)? == b"mdat" {
            return Some(Whole::default());
        }
        rest = after;
    }
}

fn big_endian(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.first_chunk()?) as usize)
}
