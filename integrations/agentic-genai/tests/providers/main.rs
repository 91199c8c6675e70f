//! Every API, through the `Model` trait, against a server on the loopback address.

mod calls;
mod failures;
mod keys;
mod reasoning;
mod requests;
mod server;
mod usage;
mod wire;
