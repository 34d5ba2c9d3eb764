//! Takes in a file piece by piece, in bounded memory.

use std::io::{self, IoSlice, Write};
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::Content;
use crate::Result;
use crate::pool::Pool;

/// Most invoices are smaller, and are written to disk just once.
const HELD_BYTES: usize = 256 << 10;
/// What one call of the system can write.
const HELD_PIECES: usize = 1024;
const HEAD_BYTES: usize = 4 << 10;

pub struct Incoming {
    hash: Sha256,
    size: usize,
    head: Vec<u8>,
    tail: [u8; 2],
    held: Vec<Bytes>,
    held_bytes: usize,
    spilled: Option<NamedTempFile>,
    scratch: Arc<Path>,
    disk: Pool,
}

/// A whole file, not yet kept.
pub struct Received {
    pub sha256: String,
    pub size: usize,
    /// The first bytes, which tell the format.
    pub head: Vec<u8>,
    /// The last bytes.
    pub tail: [u8; 2],
    pub(super) content: Content,
}

impl Incoming {
    pub(super) fn new(scratch: Arc<Path>, disk: Pool) -> Self {
        let (hash, head, tail, held) = Default::default();
        Self { hash, size: 0, head, tail, held, held_bytes: 0, spilled: None, scratch, disk }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub async fn write(&mut self, piece: Bytes) -> Result<()> {
        self.hash.update(&piece);
        self.size += piece.len();
        self.head.extend_from_slice(&piece[..piece.len().min(HEAD_BYTES - self.head.len())]);
        for &byte in &piece[piece.len().saturating_sub(2)..] {
            self.tail = [self.tail[1], byte];
        }
        self.held_bytes += piece.len();
        self.held.push(piece);
        if self.held_bytes > HELD_BYTES || self.held.len() == HELD_PIECES {
            self.spilled = Some(self.spill().await?);
        }
        Ok(())
    }

    pub async fn finish(mut self) -> Result<Received> {
        let content = match self.spilled {
            Some(_) => Content::Scratch(self.spill().await?),
            None => Content::Memory(self.held),
        };
        let sha256 = hex::encode(self.hash.finalize());
        Ok(Received { sha256, size: self.size, head: self.head, tail: self.tail, content })
    }

    async fn spill(&mut self) -> Result<NamedTempFile> {
        let held = std::mem::take(&mut self.held);
        self.held_bytes = 0;
        let (spilled, scratch) = (self.spilled.take(), self.scratch.clone());
        let append = move || {
            let mut file = spilled.map_or_else(|| NamedTempFile::new_in(scratch), Ok)?;
            write_pieces(&mut file, &held)?;
            Ok(file)
        };
        self.disk.run(append).await
    }
}

pub(super) fn write_pieces(file: &mut NamedTempFile, pieces: &[Bytes]) -> io::Result<()> {
    let mut slices: Vec<_> = pieces.iter().map(|piece| IoSlice::new(piece)).collect();
    let mut left = &mut slices[..];
    while !left.is_empty() {
        let written = file.write_vectored(left)?;
        IoSlice::advance_slices(&mut left, written);
    }
    Ok(())
}
