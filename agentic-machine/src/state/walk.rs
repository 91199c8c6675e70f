//! The walk over the tree. Each fact moves only the nodes on one path to the root.

use agentic_core::language::{NodeIndex, NodeKind, StepStatus, Workflow};
use agentic_core::run::{ErrorClass, RunError};

use super::wide::Wide;
use super::{Produced, State};

#[derive(Debug)]
pub(crate) enum Progress {
    Idle,
    /// Entered, with nothing of its own to keep.
    Open,
    Sequence {
        next: usize,
    },
    Parallel {
        open: usize,
        worst: Option<(NodeIndex, Box<RunError>)>,
    },
    Wide(Box<Wide>),
    Done(Option<Box<RunError>>),
}

enum Move {
    Enter(NodeIndex),
    Leave(NodeIndex, Option<Box<RunError>>),
}

impl State {
    /// How the whole walk ended, once it has.
    pub fn ending(&self) -> Option<Option<&RunError>> {
        match self.progress.get(Workflow::ROOT.0)? {
            Progress::Done(error) => Some(error.as_deref()),
            _ => None,
        }
    }

    pub(super) fn enter(&mut self, node: NodeIndex) {
        self.walk(Move::Enter(node));
    }

    pub(super) fn leaf_finished(&mut self, node: NodeIndex, produced: Produced) {
        let tolerant = self.work(node).is_some_and(|work| work.continue_on_error);
        let error = match produced {
            Ok(output) => {
                self.outputs.extend(output.map(|output| (node, output)));
                None
            }
            Err(error) if tolerant && error.class == ErrorClass::Business => {
                self.set_back(node, StepStatus::Failed, Some(&error));
                None
            }
            Err(error) => Some(Box::new(error)),
        };
        self.walk(Move::Leave(node, error));
    }

    pub(super) fn case_taken(&mut self, node: NodeIndex, case: Option<usize>) -> Option<()> {
        let NodeKind::Branch { cases, default } = &self.program.workflow[node].kind else { return None };
        let taken = case.map_or(Some(*default), |case| Some(cases.get(case)?.then))?;
        self.enter(taken);
        Some(())
    }

    pub(super) fn forked(&mut self, node: NodeIndex, width: u32) -> Option<()> {
        let program = self.program.clone();
        match &program.workflow[node].kind {
            NodeKind::Parallel(branches) if branches.is_empty() => self.walk(Move::Leave(node, None)),
            NodeKind::Parallel(branches) => {
                self.progress[node.0] = Progress::Parallel { open: branches.len(), worst: None };
                branches.iter().for_each(|&branch| self.enter(branch));
            }
            NodeKind::Work(work) => {
                let fanout = work.fanout.as_ref().filter(|it| width <= it.width)?;
                self.fanned_out(node, width, fanout.concurrency, &work.by);
            }
            _ => return None,
        }
        Some(())
    }

    /// A loop rather than recursion, since one move can pass any number of empty sequences.
    fn walk(&mut self, first: Move) {
        let mut next = Some(first);
        while let Some(step) = next {
            next = match step {
                Move::Enter(node) if matches!(self.program.workflow[node].kind, NodeKind::Sequence(_)) => {
                    self.progress[node.0] = Progress::Sequence { next: 0 };
                    Some(self.next_step(node))
                }
                Move::Enter(node) if matches!(self.program.workflow[node].kind, NodeKind::End(_)) => {
                    self.exit = Some(node);
                    Some(Move::Leave(node, None))
                }
                Move::Enter(node) => {
                    self.progress[node.0] = Progress::Open;
                    self.agenda.insert(node.into());
                    None
                }
                Move::Leave(node, error) => {
                    self.progress[node.0] = Progress::Done(error.clone());
                    self.program.workflow[node].parent.and_then(|parent| self.child_left(parent, node, error))
                }
            };
        }
    }

    fn next_step(&mut self, sequence: NodeIndex) -> Move {
        let step = match (&self.program.workflow[sequence].kind, &mut self.progress[sequence.0]) {
            (NodeKind::Sequence(steps), Progress::Sequence { next }) => {
                steps.get(*next).inspect(|_| *next += 1)
            }
            _ => None,
        };
        step.map_or(Move::Leave(sequence, None), |&step| Move::Enter(step))
    }

    fn child_left(
        &mut self,
        parent: NodeIndex,
        child: NodeIndex,
        error: Option<Box<RunError>>,
    ) -> Option<Move> {
        if matches!(self.program.workflow[parent].kind, NodeKind::Approval(_)) {
            self.exit.get_or_insert(parent);
        }
        match &mut self.progress[parent.0] {
            Progress::Sequence { .. } if error.is_none() && self.exit.is_none() => {
                Some(self.next_step(parent))
            }
            // A failed branch stops no sibling. The gravest error wins, whichever finished first.
            Progress::Parallel { open, worst } => {
                let errors = worst.take().into_iter().chain(error.map(|error| (child, error)));
                *worst = errors.max_by_key(|(branch, error)| (error.class, std::cmp::Reverse(*branch)));
                *open -= 1;
                (*open == 0).then(|| Move::Leave(parent, worst.take().map(|(_, error)| error)))
            }
            _ => Some(Move::Leave(parent, error)),
        }
    }
}
