//! The tests across crates. A name that starts with an id, such as `e011`, pins that promise of the contract.

#[macro_use]
mod world;

mod agents;
mod build;
mod conformance;
mod definitions;
mod examples;
mod execution;
mod faults;
mod http;
mod live;
mod postgres;
mod probe;
mod properties;
mod reruns;
mod stored;
mod temporal;
