//! A value that the first thread to need it makes, while the others wait.

use std::sync::{Mutex, OnceLock};

use super::budget::Limit;
use super::lock::lock;

pub struct Once<T> {
    /// It is set only once it is whole, so a try that fails leaves nothing behind.
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Once<T> {
    pub fn new() -> Once<T> {
        Once { value: OnceLock::new(), making: Mutex::new(()) }
    }

    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }

    pub fn get_or_make(&self, make: impl FnOnce() -> Result<T, Limit>) -> Result<&T, Limit> {
        let _making = lock(&self.making);
        self.get().map_or_else(|| make().map(|made| self.value.get_or_init(|| made)), Ok)
    }
}
