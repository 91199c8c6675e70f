//! Every choice of the generator is one small number, and zero is always the simplest. So any list of
//! numbers is a valid history, and a shorter or lower list is a simpler one.

use fastrand::Rng;

pub struct Dice {
    rolls: Vec<u16>,
    used: usize,
    /// Without one, every roll past the list is zero.
    source: Option<Rng>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { rolls: Vec::new(), used: 0, source: Some(Rng::with_seed(seed)) }
    }

    fn loaded(rolls: Vec<u16>) -> Self {
        Self { rolls, used: 0, source: None }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        if self.used == self.rolls.len() {
            self.rolls.push(self.source.as_mut().map_or(0, |it| it.u16(..bound as u16)));
        }
        self.used += 1;
        usize::from(self.rolls[self.used - 1]).min(bound - 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// A roll before each item says whether there is one, so that cutting out an item's rolls cuts just that item.
    pub fn list<T>(&mut self, usual: usize, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        std::iter::from_fn(|| (self.below(usual + 1) > 0).then(|| item(self))).take(most).collect()
    }
}

/// The simplest dice that it can find which still fail.
pub fn shrink(failing: Dice, fails: impl Fn(&mut Dice) -> bool) -> Dice {
    let mut best = failing.rolls;
    loop {
        let before = best.clone();
        for (width, cuts) in
            [(64, true), (16, true), (16, false), (6, true), (5, true), (4, true), (3, true), (1, false)]
        {
            let mut at = 0;
            while at < best.len() {
                let (mut rolls, span) = (best.clone(), at..best.len().min(at + width));
                if cuts {
                    drop(rolls.drain(span))
                } else {
                    rolls[span].fill(0)
                }
                let mut dice = Dice::loaded(rolls);
                if dice.rolls != best && fails(&mut dice) && (dice.used, &dice.rolls) < (best.len(), &best) {
                    dice.rolls.truncate(dice.used);
                    best = dice.rolls;
                } else {
                    at += width.div_ceil(8);
                }
            }
        }
        if best == before {
            return Dice::loaded(best);
        }
    }
}
