//! Exact amounts of money.

use std::{fmt, ops};

use serde::{Deserialize, Serialize};
use serde_json::Number;

const MILLION: u64 = 1_000_000;

/// A whole number of millionths of a cent. In JSON it is a number of cents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Number", try_from = "f64")]
pub struct Money(u64);

impl Money {
    /// Nothing.
    pub const ZERO: Self = Self(0);
    /// A billion cents. Up to here, every amount survives a trip through a JSON number.
    pub const MAX: Self = Self(1_000_000_000 * MILLION);

    /// Whole cents, up to [`Money::MAX`].
    pub const fn cents(cents: u64) -> Self {
        Self::microcents(cents.saturating_mul(MILLION))
    }

    /// Millionths of a cent, up to [`Money::MAX`].
    pub const fn microcents(amount: u64) -> Self {
        if amount > Self::MAX.0 { Self::MAX } else { Self(amount) }
    }

    /// The amount in millionths of a cent.
    pub const fn as_microcents(self) -> u64 {
        self.0
    }

    /// Whether this is nothing.
    pub const fn is_zero(&self) -> bool {
        self.0 == 0
    }
}

impl ops::Add for Money {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl ops::AddAssign for Money {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl ops::Sub for Money {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl TryFrom<f64> for Money {
    type Error = &'static str;

    fn try_from(cents: f64) -> Result<Self, Self::Error> {
        let amount = (cents * MILLION as f64).round();
        if (0.0..=Self::MAX.0 as f64).contains(&amount) && amount / MILLION as f64 == cents {
            Ok(Self(amount as u64))
        } else {
            Err("a number of cents from 0 to 1000000000, with at most six decimals")
        }
    }
}

impl From<Money> for Number {
    fn from(money: Money) -> Self {
        let fractional = Number::from_f64(money.0 as f64 / MILLION as f64);
        fractional.filter(|_| !money.0.is_multiple_of(MILLION)).unwrap_or_else(|| (money.0 / MILLION).into())
    }
}

/// Writes the number of cents.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&(self.0 as f64 / MILLION as f64), f)
    }
}
