//! The fixed limits of the language and the runtime. They are constants, so a definition that
//! publishes in one deployment publishes in every other.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// How deep any JSON value may nest.
pub const JSON_DEPTH: usize = 64;
/// The size of one definition, as a file or as JSON.
pub const DOCUMENT_BYTES: usize = MIB;
/// How many definitions one call may publish or fork.
pub const DEFINITIONS_PER_CALL: usize = 1000;
/// The size of one frozen definition.
pub const SNAPSHOT_BYTES: usize = 256 * KIB;
/// The size of a run's input, of its output, of an event's data, of a person's edit, and of a tool's output unless the tool says otherwise.
pub const PAYLOAD_BYTES: usize = 32 * KIB;
/// The size of one call's arguments, once their references are resolved.
pub const ARGUMENT_BYTES: usize = 4 * MIB;
/// The arguments of all of one workflow run's calls and approvals. Past it, the run begins no more.
pub const RUN_ARGUMENT_BYTES: usize = 64 * MIB;
/// The size of one turn of a model.
pub const REPLY_BYTES: usize = 4 * MIB;
/// How many calls one turn of a model may ask for.
pub const CALLS_PER_TURN: usize = 200;
/// A budget that leaves a model fewer output tokens than this is exhausted.
pub const LEAST_OUTPUT_TOKENS: u32 = 256;
/// The whole output of one wide tool, errors included.
pub const ENVELOPE_BYTES: usize = 4 * MIB;
/// The declared output of one wide tool, and so the most that any tool may declare.
pub const FANOUT_BYTES: usize = 3 * MIB;
/// The declared output of all the nodes of one workflow.
pub const STATE_BYTES: usize = 24 * MIB;
/// The length of a name, in characters.
pub const NAME_CHARS: usize = 200;
/// The length of a node's id, in characters.
pub const NODE_ID_CHARS: usize = 410;
/// The length of an error's message, in characters. A longer one is cut.
pub const MESSAGE_CHARS: usize = 2000;
/// How deep `sequence`, `parallel`, `branch` and the handlers of approvals may nest.
pub const CONTAINER_DEPTH: usize = 10;
/// How many workflows deep a tree may be, counting its root.
pub const WORKFLOW_DEPTH: usize = 3;
/// How many published definitions may name one definition.
pub const REFERRERS: usize = 50;
/// How many items a wide tool may take.
pub const FANOUT: u32 = 200;
/// How many items of a wide tool may be in flight.
pub const FANOUT_CONCURRENCY: u32 = 20;
/// The time that all the items of a wide tool may take: a budget of 120 seconds, less 10 of headroom.
pub const FANOUT_SECONDS: u64 = 110;
/// How many events a workflow's `cancel_on` may list. Each is a row for every run.
pub const CANCEL_EVENTS: usize = 16;
/// How many labels a start may carry.
pub const LABELS: usize = 16;
/// How many triggers an organization may have.
pub const TRIGGERS: usize = 200;
/// The longest run, wait or approval: 30 days.
pub const DURATION_SECONDS: u64 = 30 * 24 * 3600;
/// The longest tool call: one hour.
pub const CALL_SECONDS: u64 = 3600;
/// A run that is taken over this often with no progress fails with `worker_lost`.
pub const TAKEOVERS: u32 = 5;
/// A run that is taken over this often with no progress may be what kills its workers, so a
/// worker holds only one such run at a time.
pub const SUSPECT_TAKEOVERS: u32 = 2;
