//! Traces and metrics, as a collector and a scraper get them.

mod collector;
mod metrics;
mod traces;
