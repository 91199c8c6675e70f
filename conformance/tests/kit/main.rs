//! Fails when the kit and the code disagree.

mod names;
mod schemas;
mod shapes;
mod vectors;
