//! Tests of `bench`.

mod compare;
mod timing;
