//! Aligned memory that a thread uses again and again.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut, Range};

use super::LANES;

/// The floats that may lie spare while a large buffer is made. Pages of other shapes leave buffers
/// that fit nothing.
const MOST_SPARE: usize = 8 << 20;
const LARGE: usize = 512 << 10;

thread_local! {
    /// Sorted by length. Fresh pages from the system would cost as much as the arithmetic on them.
    static SPARE: RefCell<Vec<Vec<f32>>> = const { RefCell::new(Vec::new()) };
}

/// Floats that start on a cache line.
pub(crate) struct Buffer {
    memory: Vec<f32>,
    used: Range<usize>,
}

impl Buffer {
    pub fn zeroed(len: usize) -> Self {
        Self::within(vec![0.0; len + LANES], len)
    }

    /// A buffer that holds whatever its last user left in it.
    pub fn scratch(len: usize) -> Self {
        SPARE.with_borrow_mut(|spare| {
            let fit = spare.partition_point(|memory| memory.len() < len + LANES);
            if spare.get(fit).is_some_and(|memory| memory.len() <= 4 * (len + LANES)) {
                return Self::within(spare.remove(fit), len);
            }
            // The new one supersedes a slightly smaller one, which keeps the spares few.
            if fit > 0 && 4 * spare[fit - 1].len() > len {
                spare.remove(fit - 1);
            }
            while len > LARGE && spare.iter().map(Vec::len).sum::<usize>() > MOST_SPARE {
                spare.pop();
            }
            Self::zeroed(len)
        })
    }

    fn within(memory: Vec<f32>, len: usize) -> Self {
        let start = memory.as_ptr().align_offset(LANES * size_of::<f32>()) % LANES;
        Self { memory, used: start..start + len }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let memory = std::mem::take(&mut self.memory);
        // A thread that is ending has no spares any more, and the memory is simply freed.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            let place = spare.partition_point(|other| other.len() < memory.len());
            spare.insert(place, memory);
        });
    }
}

impl Deref for Buffer {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.memory[self.used.clone()]
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.memory[self.used.clone()]
    }
}
