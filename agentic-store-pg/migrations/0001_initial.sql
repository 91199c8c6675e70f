-- `agentic.` stands for the store's schema. Payloads are `json`, never `jsonb`, which refuses NUL
-- and rewrites numbers.
--
-- On an empty table all indexes cost the same, so a plan cached then may look a row up through any
-- index that holds its organization, and go on scanning that once the table is full. Hence the
-- always-true predicates on some indexes: only a query that repeats one can use that index.

CREATE TABLE agentic.organizations (
    id uuid PRIMARY KEY,
    definitions_epoch bigint NOT NULL DEFAULT 0,
    policy_epoch bigint NOT NULL DEFAULT 0,
    policy json NOT NULL DEFAULT '{}',
    lane_limits json NOT NULL DEFAULT '{}',
    triggers json NOT NULL DEFAULT '[]',
    listens json NOT NULL DEFAULT '[]'
);

CREATE TABLE agentic.definitions (
    organization_id uuid NOT NULL REFERENCES agentic.organizations,
    id uuid NOT NULL,
    kind text NOT NULL CHECK (kind IN ('agent', 'workflow', 'skill')),
    name text NOT NULL,
    source_definition_id uuid,
    managed boolean NOT NULL,
    state text NOT NULL CHECK (state IN ('draft', 'active', 'disabled')),
    draft_config json NOT NULL,
    published_config json,
    published_at timestamptz,
    capability_id text,
    capability_contract json,
    capability_active boolean NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (organization_id, id),
    UNIQUE (organization_id, id, kind),
    CONSTRAINT definitions_published_shape CHECK ((state = 'draft') = (published_config IS NULL)),
    CONSTRAINT definitions_published_at_shape CHECK ((published_config IS NULL) = (published_at IS NULL)),
    CONSTRAINT definitions_binding_shape CHECK (
        (capability_id IS NULL) = (capability_contract IS NULL)
        AND (capability_id IS NULL OR (kind = 'workflow' AND state <> 'draft'))
        AND (NOT capability_active OR (capability_id IS NOT NULL AND state = 'active')))
);
CREATE INDEX definitions_by_age ON agentic.definitions (organization_id, created_at, id) WHERE created_at > '-infinity';
CREATE INDEX definitions_by_name ON agentic.definitions (organization_id, name) WHERE name <> '';
CREATE UNIQUE INDEX definitions_one_executor ON agentic.definitions (organization_id, capability_id) WHERE capability_active;

-- What each published definition names. Both keys carry the organization, so none names another's.
CREATE TABLE agentic.definition_links (
    organization_id uuid NOT NULL,
    target_id uuid NOT NULL,
    id uuid NOT NULL,
    PRIMARY KEY (organization_id, id, target_id),
    FOREIGN KEY (organization_id, target_id) REFERENCES agentic.definitions,
    FOREIGN KEY (organization_id, id) REFERENCES agentic.definitions
);
CREATE INDEX definition_links_to ON agentic.definition_links (target_id) WHERE target_id <> id;

CREATE TABLE agentic.snapshots (
    organization_id uuid NOT NULL,
    digest text COLLATE "C" NOT NULL,
    definition_id uuid NOT NULL,
    kind text NOT NULL CHECK (kind IN ('agent', 'workflow')),
    document json NOT NULL,
    put_at timestamptz NOT NULL,
    PRIMARY KEY (organization_id, digest, definition_id, kind),
    FOREIGN KEY (organization_id, definition_id, kind) REFERENCES agentic.definitions (organization_id, id, kind)
);

CREATE TABLE agentic.event_shapes (
    organization_id uuid NOT NULL,
    event_type text COLLATE "C" NOT NULL,
    digest text COLLATE "C" NOT NULL,
    document json NOT NULL,
    PRIMARY KEY (organization_id, event_type, digest)
);

-- An enum, so that interactive lanes sort first.
CREATE TYPE agentic.lane AS ENUM ('interactive', 'batch');
CREATE TYPE agentic.status AS ENUM ('queued', 'running', 'waiting', 'succeeded', 'failed', 'cancelled');

CREATE TABLE agentic.runs (
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    parent_run_id uuid,
    lease_token uuid,
    leased_until timestamptz,
    due_at timestamptz,
    created_at timestamptz NOT NULL,
    started_at timestamptz,
    ended_at timestamptz,
    takeovers integer NOT NULL DEFAULT 0,
    messages integer NOT NULL DEFAULT 0,
    must_read integer NOT NULL DEFAULT 0,
    lane agentic.lane NOT NULL,
    status agentic.status NOT NULL,
    stall json,
    waiting_on text,
    waiting_ref_id uuid,
    waiting_expires_at timestamptz,
    segment_index integer NOT NULL,
    resumed_from_wait boolean NOT NULL,
    error_code text,
    partial_reason text,
    cost_cents numeric NOT NULL DEFAULT 0,
    definition_id uuid NOT NULL,
    definition_name text NOT NULL,
    kind text NOT NULL,
    -- Null once the run is purged.
    snapshot text COLLATE "C",
    idempotency_key text COLLATE "C" NOT NULL,
    source text NOT NULL,
    conversation_id uuid,
    labels json NOT NULL,
    capability json,
    lineage json,
    admission json NOT NULL,
    principal json NOT NULL,
    input json NOT NULL,
    result json,
    error json,
    cancellation json,
    -- Ids are UUIDv7, so this also orders an organization's runs by age.
    PRIMARY KEY (organization_id, id),
    -- Through its snapshot, this ties a run to a definition of its own organization and kind.
    CONSTRAINT runs_snapshot_fk FOREIGN KEY (organization_id, snapshot, definition_id, kind) REFERENCES agentic.snapshots,
    CONSTRAINT runs_waiting_shape CHECK ((status = 'waiting') = (waiting_on IS NOT NULL)),
    CONSTRAINT runs_waiting_ref_shape CHECK (waiting_ref_id IS NULL OR status = 'waiting'),
    CONSTRAINT runs_waiting_deadline_shape CHECK ((status = 'waiting') = (waiting_expires_at IS NOT NULL)),
    CONSTRAINT runs_ended_shape CHECK ((ended_at IS NOT NULL) = (status >= 'succeeded')),
    CONSTRAINT runs_tree_shape CHECK ((parent_run_id IS NULL) = (root_run_id = id))
);
-- Each start lands on a random page of this, so it holds only the first 128 bits of the key's hash, as bytes.
CREATE UNIQUE INDEX runs_start_key ON agentic.runs ((left(idempotency_key, 32)::uuid), organization_id) WHERE idempotency_key <> '';
CREATE INDEX runs_by_tree ON agentic.runs (root_run_id, id) WHERE parent_run_id IS NOT NULL;
CREATE INDEX runs_by_lane ON agentic.runs (lane, organization_id, due_at, id) WHERE due_at IS NOT NULL AND leased_until IS NULL;
CREATE INDEX runs_by_due_time ON agentic.runs (due_at) WHERE due_at IS NOT NULL AND leased_until IS NULL;
-- Roots stand apart, so that a list of them passes over no children.
CREATE INDEX runs_by_status ON agentic.runs (organization_id, (parent_run_id IS NULL), status, id)
    WHERE leased_until IS NULL AND snapshot IS NOT NULL;
-- Every reader scans all of it. A random key sends new entries to every page, which clears out that
-- page's dead ones, so it stays small between vacuums.
CREATE INDEX runs_leased ON agentic.runs (uuid_hash(id)) WHERE leased_until IS NOT NULL;
-- Each run leaves dead entries at the head of the queue, however large the table has grown.
ALTER TABLE agentic.runs SET (autovacuum_vacuum_scale_factor = 0.02);

-- A run's labels, and under the empty key its conversation.
CREATE TABLE agentic.tags (
    organization_id uuid NOT NULL,
    run_id uuid NOT NULL,
    key text COLLATE "C" NOT NULL,
    value text COLLATE "C" NOT NULL,
    PRIMARY KEY (run_id, key),
    FOREIGN KEY (organization_id, run_id) REFERENCES agentic.runs
);
CREATE INDEX tags_by_value ON agentic.tags (organization_id, key, value, run_id) WHERE value <> '';

-- These two are written only under their run's lock, and read only through their run's row. They keep
-- no copy of the organization, so none can be wrong, and a step pays for no foreign key.
CREATE TABLE agentic.journal (
    run_id uuid NOT NULL,
    at timestamptz NOT NULL,
    position integer NOT NULL,
    record text,
    decision text,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE agentic.messages (
    run_id uuid NOT NULL,
    number integer NOT NULL,
    document text NOT NULL,
    PRIMARY KEY (run_id, number)
);

CREATE TABLE agentic.waits (
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    run_id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    expires_at timestamptz NOT NULL,
    open boolean NOT NULL,
    topic text COLLATE "C",
    document json NOT NULL,
    PRIMARY KEY (organization_id, id),
    FOREIGN KEY (organization_id, run_id) REFERENCES agentic.runs
);
CREATE INDEX waits_by_run ON agentic.waits (run_id);
CREATE INDEX waits_by_topic ON agentic.waits (topic, organization_id) WHERE open AND topic IS NOT NULL;
CREATE INDEX waits_inbox ON agentic.waits (organization_id, id) WHERE open AND topic IS NULL;

CREATE TABLE agentic.events (
    organization_id uuid NOT NULL,
    at timestamptz NOT NULL,
    id text COLLATE "C" NOT NULL,
    -- Once the event is delivered it has topics, and no document, since nothing reads that again.
    document json,
    topics text[],
    PRIMARY KEY (organization_id, id)
);
CREATE INDEX events_undelivered ON agentic.events (at, organization_id, id) WHERE document IS NOT NULL;
CREATE INDEX events_by_age ON agentic.events (organization_id, at, id) WHERE document IS NULL;

CREATE TABLE agentic.event_topics (
    organization_id uuid NOT NULL,
    at timestamptz NOT NULL,
    topic text COLLATE "C" NOT NULL,
    event_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (organization_id, topic, at, event_id)
);

CREATE TABLE agentic.chores (
    id uuid PRIMARY KEY,
    due_at timestamptz NOT NULL,
    document json NOT NULL
);
CREATE INDEX chores_by_due_time ON agentic.chores (due_at, id) WHERE due_at > '-infinity';

CREATE TABLE agentic.throttles (
    callee text PRIMARY KEY,
    document json NOT NULL
);

-- The row of a run that has ended stays until its turn comes.
CREATE TABLE agentic.held_calls (
    organization_id uuid NOT NULL,
    run_id uuid NOT NULL,
    place bigint NOT NULL,
    callee text NOT NULL,
    document json NOT NULL,
    PRIMARY KEY (organization_id, run_id, callee)
);
CREATE INDEX held_calls_in_line ON agentic.held_calls (callee, place, run_id) WHERE place >= 0;

-- Cost is in millionths of a cent.
CREATE TABLE agentic.usage (
    organization_id uuid NOT NULL,
    run_id uuid NOT NULL,
    cost bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    day date NOT NULL,
    model text NOT NULL,
    definition text NOT NULL,
    PRIMARY KEY (organization_id, day, run_id, model),
    FOREIGN KEY (organization_id, run_id) REFERENCES agentic.runs
);

-- In millionths of a cent. An account is a root run's id, or a date.
CREATE TABLE agentic.balances (
    organization_id uuid NOT NULL,
    spent bigint NOT NULL CHECK (spent >= 0),
    reserved bigint NOT NULL CHECK (reserved >= 0),
    account text COLLATE "C" NOT NULL,
    PRIMARY KEY (organization_id, account)
);

CREATE TABLE agentic.rulings (
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    run_id uuid,
    document json NOT NULL,
    PRIMARY KEY (organization_id, id),
    FOREIGN KEY (organization_id, run_id) REFERENCES agentic.runs
);

-- The default compression takes several times as long as the rest of a large step.
DO $$ BEGIN
    ALTER TABLE agentic.journal ALTER record SET COMPRESSION lz4, ALTER decision SET COMPRESSION lz4;
    ALTER TABLE agentic.messages ALTER document SET COMPRESSION lz4;
    ALTER TABLE agentic.runs ALTER input SET COMPRESSION lz4, ALTER result SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
END $$;

-- The rules that read a second row, or a row's past, and so cannot be checks.

CREATE FUNCTION agentic.refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '%', TG_ARGV[0] USING ERRCODE = 'check_violation', CONSTRAINT = TG_NAME;
END $$;

CREATE TRIGGER runs_frozen_columns
    BEFORE UPDATE OF organization_id, id, root_run_id, parent_run_id, lineage, definition_id, kind, idempotency_key, principal
    ON agentic.runs FOR EACH ROW EXECUTE FUNCTION agentic.refuse('a run''s identity, tree, definition and authority never change');

CREATE TRIGGER runs_frozen_snapshot BEFORE UPDATE OF snapshot ON agentic.runs
    FOR EACH ROW WHEN (NEW.snapshot IS NOT NULL OR OLD.ended_at IS NULL)
    EXECUTE FUNCTION agentic.refuse('a run keeps its snapshot until it has ended and is purged');

CREATE TRIGGER runs_stay_ended AFTER UPDATE OF status ON agentic.runs
    FOR EACH ROW WHEN (OLD.ended_at IS NOT NULL AND NEW.status <> OLD.status)
    EXECUTE FUNCTION agentic.refuse('a run that has ended stays as it ended');

CREATE TRIGGER definitions_stay_published BEFORE UPDATE ON agentic.definitions
    FOR EACH ROW WHEN (OLD.state <> 'draft' AND NEW.state = 'draft')
    EXECUTE FUNCTION agentic.refuse('a published definition never returns to draft');

CREATE TRIGGER definitions_delete_drafts_only BEFORE DELETE ON agentic.definitions
    FOR EACH ROW WHEN (OLD.state <> 'draft')
    EXECUTE FUNCTION agentic.refuse('a published definition is disabled, never deleted');

CREATE TRIGGER definitions_binding_frozen BEFORE UPDATE ON agentic.definitions
    FOR EACH ROW WHEN (OLD.capability_id IS NOT NULL AND
        (NEW.capability_id, NEW.capability_contract::text, NEW.published_config::text)
        IS DISTINCT FROM (OLD.capability_id, OLD.capability_contract::text, OLD.published_config::text))
    EXECUTE FUNCTION agentic.refuse('a bound workflow and its contract never change');

CREATE FUNCTION agentic.check_parent() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM agentic.runs
                   WHERE organization_id = NEW.organization_id AND id = NEW.parent_run_id AND root_run_id = NEW.root_run_id) THEN
        RAISE EXCEPTION 'a child has the organization and the root of its parent' USING ERRCODE = 'check_violation', CONSTRAINT = TG_NAME;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER runs_parent_shape AFTER INSERT ON agentic.runs
    FOR EACH ROW WHEN (NEW.parent_run_id IS NOT NULL) EXECUTE FUNCTION agentic.check_parent();

CREATE TABLE agentic.tokens (
    hash text PRIMARY KEY,
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    document json NOT NULL,
    UNIQUE (organization_id, id)
);

-- The secret seals what live events send through NOTIFY. gen_random_uuid draws from a strong source.
CREATE TABLE agentic.store AS SELECT gen_random_uuid() AS id, sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())) AS secret;
