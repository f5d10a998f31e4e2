//! Fitting the planner's weights, and scoring it. Only `examples/fit.rs` calls this.

mod learn;
