//! The `agentic` binary, as real processes.

#[macro_use]
mod project;

mod agents;
mod commands;
mod crashes;
mod edits;
mod examples;
mod mistakes;
mod newcomers;
mod operations;
mod scheduler;
mod serve;
mod telemetry;
mod tools;
mod upkeep;
