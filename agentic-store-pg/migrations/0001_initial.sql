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
    lane_limits json NOT NULL DEFAULT '{}'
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
    snapshot text COLLATE "C" NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    source text NOT NULL,
    conversation_id uuid,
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
CREATE UNIQUE INDEX runs_start_key ON agentic.runs (idempotency_key, organization_id) WHERE idempotency_key <> '';
CREATE INDEX runs_by_tree ON agentic.runs (root_run_id, id) WHERE parent_run_id IS NOT NULL;
CREATE INDEX runs_by_lane ON agentic.runs (lane, organization_id, due_at, id) WHERE due_at IS NOT NULL AND leased_until IS NULL;
CREATE INDEX runs_by_due_time ON agentic.runs (due_at) WHERE due_at IS NOT NULL AND leased_until IS NULL;
CREATE INDEX runs_leased ON agentic.runs (leased_until) WHERE leased_until IS NOT NULL;

CREATE TABLE agentic.journal (
    run_id uuid NOT NULL,
    organization_id uuid NOT NULL,
    at timestamptz NOT NULL,
    position integer NOT NULL,
    record json,
    decision json,
    PRIMARY KEY (run_id, position),
    FOREIGN KEY (organization_id, run_id) REFERENCES agentic.runs
);

CREATE TABLE agentic.messages (
    run_id uuid NOT NULL,
    organization_id uuid NOT NULL,
    number integer NOT NULL,
    document json NOT NULL,
    PRIMARY KEY (run_id, number),
    FOREIGN KEY (organization_id, run_id) REFERENCES agentic.runs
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
    delivered boolean NOT NULL DEFAULT false,
    id text COLLATE "C" NOT NULL,
    document json NOT NULL,
    PRIMARY KEY (organization_id, id)
);
CREATE INDEX events_undelivered ON agentic.events (at, organization_id, id) WHERE NOT delivered;

CREATE TABLE agentic.event_topics (
    organization_id uuid NOT NULL,
    at timestamptz NOT NULL,
    topic text COLLATE "C" NOT NULL,
    event_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (organization_id, topic, at, event_id),
    FOREIGN KEY (organization_id, event_id) REFERENCES agentic.events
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

-- The rules that read a second row, or a row's past, and so cannot be checks.

CREATE FUNCTION agentic.refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '%', TG_ARGV[0] USING ERRCODE = 'check_violation', CONSTRAINT = TG_NAME;
END $$;

CREATE TRIGGER runs_frozen_columns
    BEFORE UPDATE OF organization_id, id, root_run_id, parent_run_id, lineage, definition_id, kind, snapshot, idempotency_key, principal
    ON agentic.runs FOR EACH ROW EXECUTE FUNCTION agentic.refuse('a run''s identity, tree, definition and authority never change');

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

-- Settings for the length of one of the store's own transactions, so none rests on the connection.
CREATE FUNCTION agentic.tune() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Every statement follows an index from a few keys. Without these, a plan that was cached while
    -- a table was small would scan it once it is large.
    PERFORM set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
            set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
            set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
            -- A process that freezes in mid-transaction must not keep its locks.
            set_config('idle_in_transaction_session_timeout', '10s', true),
            -- A host may trade durability for speed in its own commits, but not in these.
            CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END;
END $$;

-- Inserts runs with their first entries. Answers 0 for each inserted, 1 refused, 2 busy.
CREATE FUNCTION agentic.insert_runs(
    _now timestamptz, _organization_id uuid[], _id uuid[], _root_run_id uuid[], _parent_run_id uuid[], _lane text[],
    _definition_id uuid[], _definition_name text[], _kind text[], _snapshot text[], _idempotency_key text[], _source text[],
    _conversation_id uuid[], _capability text[], _lineage text[], _admission text[], _principal text[], _input text[],
    _due_at timestamptz[], _lease_token uuid[], _lease_micros bigint[], _definitions_epoch bigint[], _policy_epoch bigint[],
    _decision text[],
    _status text[], _waiting_on text[], _waiting_ref_id uuid[], _waiting_expires_at timestamptz[], _result text[], _error text[],
    _cancellation text[], _error_code text[], _partial_reason text[], _segment_index integer[], _resumed_from_wait boolean[],
    _started_at timestamptz[], _ended_at timestamptz[]
) RETURNS integer[] LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    free boolean[];
    inserted uuid[];
BEGIN
    IF cardinality(_id) = 0 THEN RETURN '{}'; END IF;
    -- Waiting on the unique index for a host's open transaction would stall the whole batch. A child's key is never contended.
    SELECT array_agg(parent IS NOT NULL OR pg_try_advisory_xact_lock(hashtextextended(key, uuid_hash(organization_id))))
        INTO free FROM unnest(_parent_run_id, _idempotency_key, _organization_id) AS s(parent, key, organization_id);
    WITH new AS (
        INSERT INTO agentic.runs (
            organization_id, id, root_run_id, parent_run_id, lane, definition_id, definition_name, kind, snapshot, idempotency_key,
            source, conversation_id, capability, lineage, admission, principal, input, created_at, due_at, lease_token, leased_until,
            status, waiting_on, waiting_ref_id, waiting_expires_at, result, error, cancellation, error_code, partial_reason,
            segment_index, resumed_from_wait, started_at, ended_at)
        SELECT s.organization_id, s.id, root_run_id, parent_run_id, lane::agentic.lane, definition_id, definition_name, kind, snapshot,
            idempotency_key, source, conversation_id, capability::json, lineage::json, admission::json, principal::json, input::json,
            _now, due_at, lease_token, _now + lease_micros * interval '1 microsecond',
            status::agentic.status, waiting_on, waiting_ref_id, waiting_expires_at, result::json, error::json, cancellation::json,
            error_code, partial_reason, segment_index, resumed_from_wait, CASE WHEN started_at IS NOT NULL THEN _now END, ended_at
        FROM (SELECT unnest(_organization_id) AS organization_id, unnest(_id) AS id, unnest(_root_run_id) AS root_run_id,
                unnest(_parent_run_id) AS parent_run_id, unnest(_lane) AS lane, unnest(_definition_id) AS definition_id,
                unnest(_definition_name) AS definition_name, unnest(_kind) AS kind, unnest(_snapshot) AS snapshot,
                unnest(_idempotency_key) AS idempotency_key, unnest(_source) AS source, unnest(_conversation_id) AS conversation_id,
                unnest(_capability) AS capability, unnest(_lineage) AS lineage, unnest(_admission) AS admission,
                unnest(_principal) AS principal, unnest(_input) AS input, unnest(_due_at) AS due_at,
                unnest(_lease_token) AS lease_token, unnest(_lease_micros) AS lease_micros,
                unnest(_definitions_epoch) AS definitions_epoch, unnest(_policy_epoch) AS policy_epoch, unnest(_status) AS status,
                unnest(_waiting_on) AS waiting_on, unnest(_waiting_ref_id) AS waiting_ref_id,
                unnest(_waiting_expires_at) AS waiting_expires_at, unnest(_result) AS result, unnest(_error) AS error,
                unnest(_cancellation) AS cancellation, unnest(_error_code) AS error_code, unnest(_partial_reason) AS partial_reason,
                unnest(_segment_index) AS segment_index, unnest(_resumed_from_wait) AS resumed_from_wait,
                unnest(_started_at) AS started_at, unnest(_ended_at) AS ended_at, unnest(free) AS key_is_free) AS s
        WHERE key_is_free AND (s.policy_epoch IS NULL OR (s.definitions_epoch, s.policy_epoch) =
            (SELECT o.definitions_epoch, o.policy_epoch FROM agentic.organizations AS o WHERE o.id = s.organization_id))
        ON CONFLICT DO NOTHING
        RETURNING id
    ) SELECT array_agg(id) INTO inserted FROM new;
    INSERT INTO agentic.journal (run_id, organization_id, at, position, decision)
        SELECT id, organization_id, _now, 0, decision::json FROM unnest(_id, _organization_id, _decision) AS s(id, organization_id, decision)
        WHERE decision IS NOT NULL AND id = ANY (inserted);
    RETURN ARRAY(SELECT CASE WHEN id = ANY (inserted) THEN 0 WHEN key_is_free THEN 1 ELSE 2 END FROM unnest(_id, free) AS s(id, key_is_free));
END $$;

-- The shortcut for commits that touch only their own run, in the case where every one applies in
-- full. It answers each run's count of messages. In any other case it writes nothing and answers
-- null, or breaks the journal's key, and the planner takes the batch. Commits come sorted by run.
CREATE FUNCTION agentic.commit_plain(
    _now timestamptz, _organization_id uuid[], _id uuid[], _token uuid[], _position integer[], _at timestamptz[], _record text[],
    _decision text[], _policy_epoch bigint[], _progress boolean[], _parks_after integer[],
    -- The commits that change their run's row. A null status leaves the lifecycle as it is.
    _changed_organization_id uuid[], _changed_id uuid[], _parks boolean[], _until timestamptz[], _renew_micros bigint[],
    _status text[], _waiting_on text[], _waiting_ref_id uuid[], _waiting_expires_at timestamptz[], _result text[], _error text[],
    _cancellation text[], _error_code text[], _partial_reason text[], _segment_index integer[], _resumed_from_wait boolean[],
    _started_at timestamptz[], _ended_at timestamptz[]
) RETURNS integer[] LANGUAGE plpgsql AS $$
DECLARE
    counts integer[];
    applies boolean;
    stale boolean;
BEGIN
    PERFORM agentic.tune();
    IF cardinality(_id) = 0 THEN RETURN '{}'; END IF;
    SELECT array_agg(r.messages),
           bool_and(r.lease_token = c.token AND r.leased_until IS NOT NULL AND r.ended_at IS NULL AND r.messages <= coalesce(c.parks_after, r.messages)),
           bool_or(r.due_at IS NOT NULL OR (c.progress AND (r.takeovers > 0 OR r.stall IS NOT NULL)))
        INTO counts, applies, stale
        FROM (SELECT unnest(_organization_id) AS organization_id, unnest(_id) AS id, unnest(_token) AS token,
                     unnest(_progress) AS progress, unnest(_parks_after) AS parks_after) AS c,
        LATERAL (SELECT lease_token, leased_until, ended_at, messages, due_at, takeovers, stall FROM agentic.runs
                 WHERE organization_id = c.organization_id AND id = c.id AND lease_token IS NOT NULL FOR NO KEY UPDATE) AS r;
    -- Lock, then read: this later statement sees every policy that committed while the locks were awaited.
    IF applies IS NOT TRUE OR cardinality(counts) <> cardinality(_id) OR EXISTS (
        SELECT FROM (SELECT DISTINCT unnest(_organization_id) AS id, unnest(_policy_epoch) AS policy_epoch) AS c
        WHERE c.policy_epoch <> (SELECT policy_epoch FROM agentic.organizations WHERE id = c.id)
    ) THEN
        RETURN NULL;
    END IF;

    INSERT INTO agentic.journal (run_id, organization_id, at, position, record, decision)
        SELECT id, organization_id, at, position, record::json, decision::json
        FROM (SELECT unnest(_id) AS id, unnest(_organization_id) AS organization_id, unnest(_at) AS at,
                     unnest(_position) AS position, unnest(_record) AS record, unnest(_decision) AS decision) AS c
        WHERE record IS NOT NULL OR decision IS NOT NULL;
    IF stale THEN
        UPDATE agentic.runs AS r
        SET due_at = NULL, takeovers = CASE WHEN c.progress THEN 0 ELSE takeovers END, stall = CASE WHEN NOT c.progress THEN stall END
        FROM unnest(_organization_id, _id, _progress) AS c(organization_id, id, progress)
        WHERE r.organization_id = c.organization_id AND r.id = c.id AND (due_at IS NOT NULL OR takeovers > 0 OR stall IS NOT NULL);
    END IF;
    IF cardinality(_changed_id) > 0 THEN
        UPDATE agentic.runs AS r
        SET leased_until = CASE WHEN NOT c.parks THEN coalesce(_now + c.renew_micros * interval '1 microsecond', r.leased_until) END,
            due_at = c.until,
            stall = CASE WHEN NOT c.parks THEN r.stall END,
            status = coalesce(c.status::agentic.status, r.status),
            waiting_on = CASE WHEN c.status IS NULL THEN r.waiting_on ELSE c.waiting_on END,
            waiting_ref_id = CASE WHEN c.status IS NULL THEN r.waiting_ref_id ELSE c.waiting_ref_id END,
            waiting_expires_at = CASE WHEN c.status IS NULL THEN r.waiting_expires_at ELSE c.waiting_expires_at END,
            segment_index = coalesce(c.segment_index, r.segment_index),
            resumed_from_wait = coalesce(c.resumed_from_wait, r.resumed_from_wait),
            started_at = coalesce(c.started_at, r.started_at),
            -- The run was live, so these were all null.
            result = c.result::json, error = c.error::json, cancellation = c.cancellation::json,
            error_code = c.error_code, partial_reason = c.partial_reason, ended_at = c.ended_at
        FROM (SELECT unnest(_changed_organization_id) AS organization_id, unnest(_changed_id) AS id, unnest(_parks) AS parks,
                unnest(_until) AS until, unnest(_renew_micros) AS renew_micros, unnest(_status) AS status,
                unnest(_waiting_on) AS waiting_on, unnest(_waiting_ref_id) AS waiting_ref_id,
                unnest(_waiting_expires_at) AS waiting_expires_at, unnest(_result) AS result, unnest(_error) AS error,
                unnest(_cancellation) AS cancellation, unnest(_error_code) AS error_code, unnest(_partial_reason) AS partial_reason,
                unnest(_segment_index) AS segment_index, unnest(_resumed_from_wait) AS resumed_from_wait,
                unnest(_started_at) AS started_at, unnest(_ended_at) AS ended_at) AS c
        WHERE r.organization_id = c.organization_id AND r.id = c.id;
    END IF;
    RETURN counts;
END $$;
