SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA stored_schema;
CREATE TYPE stored_schema.lane AS ENUM (
    'interactive',
    'batch'
);
CREATE TYPE stored_schema.status AS ENUM (
    'queued',
    'running',
    'waiting',
    'succeeded',
    'failed',
    'cancelled'
);
CREATE FUNCTION stored_schema.add_usage(_organization_id uuid[], _run_id uuid[], _day date[], _model text[], _definition text[], _cost bigint[], _input bigint[], _output bigint[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".usage AS u (organization_id, run_id, day, model, definition, cost, input_tokens, output_tokens)
        SELECT _organization_id[i], _run_id[i], _day[i], _model[i], min(_definition[i]), sum(_cost[i]), sum(_input[i]), sum(_output[i])
        FROM generate_subscripts(_run_id, 1) AS i GROUP BY 1, 2, 3, 4
        ON CONFLICT (organization_id, day, run_id, model) DO UPDATE SET cost = u.cost + excluded.cost,
            input_tokens = u.input_tokens + excluded.input_tokens, output_tokens = u.output_tokens + excluded.output_tokens;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.check_parent() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM "stored_schema".runs
                   WHERE organization_id = NEW.organization_id AND id = NEW.parent_run_id AND root_run_id = NEW.root_run_id) THEN
        RAISE EXCEPTION 'a child has the organization and the root of its parent' USING ERRCODE = 'check_violation', CONSTRAINT = TG_NAME;
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION stored_schema.delete_chores(_id uuid[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM "stored_schema".chores WHERE id = ANY (_id);
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.erase_runs(_organization_id uuid[], _id uuid[], _result text[], _error text[], _cancellation text[], _error_code text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE "stored_schema".runs SET snapshot = NULL, input = 'null', labels = '{}', result = _result[i]::json, error = _error[i]::json,
        cancellation = _cancellation[i]::json, error_code = _error_code[i]
    FROM generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND id = _id[i];
    DELETE FROM "stored_schema".journal WHERE run_id = ANY (_id);
    DELETE FROM "stored_schema".messages WHERE run_id = ANY (_id);
    DELETE FROM "stored_schema".waits WHERE run_id = ANY (_id);
    DELETE FROM "stored_schema".tags WHERE run_id = ANY (_id);
    DELETE FROM "stored_schema".balances USING generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND account = _id[i]::text;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.file_events(_organization_id uuid[], _id text[], _topic text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".event_topics (organization_id, event_id, topic, at)
        SELECT _organization_id[i], _id[i], _topic[i], (SELECT at FROM "stored_schema".events WHERE organization_id = _organization_id[i] AND id = _id[i])
        FROM generate_subscripts(_id, 1) AS i;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.hint(_channel text, _sender text) RETURNS integer[]
    LANGUAGE sql
    AS $$
    SELECT NULL::integer[] FROM pg_notify(_channel, _sender)
$$;
CREATE FUNCTION stored_schema.insert_runs(_now timestamp with time zone, _organization_id uuid[], _id uuid[], _root_run_id uuid[], _parent_run_id uuid[], _lane text[], _definition_id uuid[], _definition_name text[], _kind text[], _snapshot text[], _idempotency_key text[], _source text[], _conversation_id uuid[], _labels text[], _capability text[], _lineage text[], _admission text[], _principal text[], _input text[], _due_at timestamp with time zone[], _lease_token uuid[], _lease_micros bigint[], _definitions_epoch bigint[], _policy_epoch bigint[], _decision text[], _status text[], _waiting_on text[], _waiting_ref_id uuid[], _waiting_expires_at timestamp with time zone[], _result text[], _error text[], _cancellation text[], _error_code text[], _partial_reason text[], _segment_index integer[], _resumed_from_wait boolean[], _started_at timestamp with time zone[], _ended_at timestamp with time zone[]) RETURNS integer[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
DECLARE
    codes integer[] := array_fill(0, ARRAY[cardinality(_id)]);
    known uuid;
    epochs bigint[];
    inserted uuid[];
BEGIN
    FOR i IN 1..cardinality(_id) LOOP
        IF _policy_epoch[i] IS NOT NULL AND _organization_id[i] IS DISTINCT FROM known THEN
            SELECT id, ARRAY[definitions_epoch, policy_epoch] INTO known, epochs FROM "stored_schema".organizations WHERE id = _organization_id[i];
        END IF;
        -- Waiting on the unique index for a host's open transaction would stall the whole batch. A child's key is never contended.
        IF _parent_run_id[i] IS NULL AND NOT pg_try_advisory_xact_lock(hashtextextended(_idempotency_key[i], uuid_hash(_organization_id[i]))) THEN
            codes[i] := 2;
        ELSIF _policy_epoch[i] IS NOT NULL AND epochs IS DISTINCT FROM ARRAY[_definitions_epoch[i], _policy_epoch[i]] THEN
            codes[i] := 1;
        END IF;
    END LOOP;
    WITH new AS (INSERT INTO "stored_schema".runs (
        organization_id, id, root_run_id, parent_run_id, lane, definition_id, definition_name, kind, snapshot, idempotency_key,
        source, conversation_id, labels, capability, lineage, admission, principal, input, created_at, due_at, lease_token, leased_until,
        status, waiting_on, waiting_ref_id, waiting_expires_at, result, error, cancellation, error_code, partial_reason,
        segment_index, resumed_from_wait, started_at, ended_at)
    SELECT _organization_id[i], _id[i], _root_run_id[i], _parent_run_id[i], _lane[i]::"stored_schema".lane, _definition_id[i],
        _definition_name[i], _kind[i], _snapshot[i], _idempotency_key[i], _source[i], _conversation_id[i],
        coalesce(_labels[i]::json, '{}'), _capability[i]::json,
        _lineage[i]::json, _admission[i]::json, _principal[i]::json, _input[i]::json, _now, _due_at[i], _lease_token[i],
        _now + _lease_micros[i] * interval '1 microsecond', _status[i]::"stored_schema".status, _waiting_on[i], _waiting_ref_id[i],
        _waiting_expires_at[i], _result[i]::json, _error[i]::json, _cancellation[i]::json, _error_code[i], _partial_reason[i],
        _segment_index[i], _resumed_from_wait[i], CASE WHEN _started_at[i] IS NOT NULL THEN _now END, _ended_at[i]
    FROM generate_subscripts(_id, 1) AS i WHERE codes[i] = 0
    ON CONFLICT ((left(idempotency_key, 32)::uuid), organization_id) WHERE idempotency_key <> '' DO NOTHING RETURNING id)
    SELECT ARRAY(SELECT id FROM new) INTO inserted;
    IF cardinality(inserted) < cardinality(_id) THEN
        FOR i IN 1..cardinality(_id) LOOP
            codes[i] := greatest(codes[i], (_id[i] <> ALL (inserted))::integer);
        END LOOP;
    END IF;
    IF _decision IS NOT NULL THEN
        INSERT INTO "stored_schema".journal (run_id, at, position, decision)
            SELECT _id[i], _now, 0, _decision[i] FROM generate_subscripts(_id, 1) AS i WHERE codes[i] = 0 AND _decision[i] IS NOT NULL;
    END IF;
    IF _labels IS NOT NULL OR _conversation_id IS NOT NULL THEN
        INSERT INTO "stored_schema".tags (organization_id, run_id, key, value)
            SELECT _organization_id[i], _id[i], key, value FROM generate_subscripts(_id, 1) AS i,
            LATERAL (SELECT * FROM json_each_text(_labels[i]::json) UNION ALL SELECT '', _conversation_id[i]::text) AS tag
            WHERE codes[i] = 0 AND value IS NOT NULL;
    END IF;
    RETURN codes;
END $$;
CREATE FUNCTION stored_schema.mark_delivered(_organization_id uuid[], _id text[], _topics text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE "stored_schema".events SET document = NULL, topics = string_to_array(_topics[i], ' ')
    FROM generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND id = _id[i];
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.near_now(_at timestamp with time zone, _micros bigint) RETURNS boolean
    LANGUAGE sql
    AS $$
    SELECT abs(date_part('epoch', clock_timestamp() - _at)) * 1000000 < _micros
$$;
CREATE FUNCTION stored_schema.new_event(_at timestamp with time zone, _organization_id uuid, _id text, _topics text) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '1ms'
    AS $$
BEGIN
    INSERT INTO "stored_schema".events (organization_id, id, at, topics) VALUES (_organization_id, _id, _at, string_to_array(_topics, ' '))
        ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;
CREATE FUNCTION stored_schema.none_filed(_organization_id uuid[], _topic text[], _since timestamp with time zone[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM FROM generate_subscripts(_topic, 1) AS i, LATERAL (
        SELECT FROM "stored_schema".event_topics WHERE organization_id = _organization_id[i] AND topic = _topic[i] AND at >= _since[i] LIMIT 1) AS filed;
    RETURN NOT FOUND;
END $$;
CREATE FUNCTION stored_schema.refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '%', TG_ARGV[0] USING ERRCODE = 'check_violation', CONSTRAINT = TG_NAME;
END $$;
CREATE FUNCTION stored_schema.same_balances(_organization_id uuid[], _account text[], _spent bigint[], _reserved bigint[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM FROM generate_subscripts(_account, 1) AS i WHERE NOT coalesce(
        (SELECT spent = _spent[i] AND reserved = _reserved[i] FROM "stored_schema".balances
         WHERE organization_id = _organization_id[i] AND account = _account[i]),
        _spent[i] = 0 AND _reserved[i] = 0);
    RETURN NOT FOUND;
END $$;
CREATE FUNCTION stored_schema.same_policies(_id uuid[], _epoch bigint[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    same integer;
BEGIN
    PERFORM FROM "stored_schema".organizations WHERE id = ANY (_id) AND policy_epoch = _epoch[array_position(_id, id)];
    GET DIAGNOSTICS same = ROW_COUNT;
    RETURN same = cardinality(_id);
END $$;
CREATE FUNCTION stored_schema.same_runs(_organization_id uuid[], _id uuid[], _version integer[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM FROM generate_subscripts(_id, 1) AS i WHERE NOT EXISTS (
        SELECT FROM "stored_schema".runs WHERE organization_id = _organization_id[i] AND id = _id[i] AND xmin = _version[i] FOR NO KEY UPDATE);
    RETURN NOT FOUND;
END $$;
CREATE FUNCTION stored_schema.same_shapes(_organization_id uuid, _event_type text, _count bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN _count = (SELECT count(*) FROM "stored_schema".event_shapes WHERE organization_id = _organization_id AND event_type = _event_type);
END $$;
CREATE FUNCTION stored_schema.same_waits(_organization_id uuid[], _topic text[], _id uuid[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM FROM generate_subscripts(_topic, 1) AS i WHERE array_remove(_id[i:i], NULL) <> ARRAY(
        SELECT id FROM "stored_schema".waits
        WHERE open AND topic IS NOT NULL AND topic = _topic[i] AND (organization_id = _organization_id[i]) IS TRUE LIMIT 2);
    RETURN NOT FOUND;
END $$;
CREATE FUNCTION stored_schema.save_balances(_organization_id uuid[], _account text[], _spent bigint[], _reserved bigint[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".balances (organization_id, account, spent, reserved)
        SELECT _organization_id[i], _account[i], _spent[i], _reserved[i] FROM generate_subscripts(_account, 1) AS i
        ON CONFLICT (organization_id, account) DO UPDATE SET spent = excluded.spent, reserved = excluded.reserved;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.save_chores(_id uuid[], _due_at timestamp with time zone[], _document text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".chores (id, due_at, document) SELECT _id[i], _due_at[i], _document[i]::json FROM generate_subscripts(_id, 1) AS i
        ON CONFLICT (id) DO UPDATE SET due_at = excluded.due_at, document = excluded.document;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.save_entries(_run_id uuid[], _position integer[], _at timestamp with time zone[], _record text[], _decision text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".journal (run_id, position, at, record, decision)
        SELECT _run_id[i], _position[i], _at[i], _record[i], _decision[i] FROM generate_subscripts(_run_id, 1) AS i;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.save_messages(_run_id uuid[], _number integer[], _document text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".messages (run_id, number, document)
        SELECT _run_id[i], _number[i], _document[i] FROM generate_subscripts(_run_id, 1) AS i;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.save_rulings(_organization_id uuid[], _id uuid[], _run_id uuid[], _document text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".rulings (organization_id, id, run_id, document)
        SELECT _organization_id[i], _id[i], _run_id[i], _document[i]::json FROM generate_subscripts(_id, 1) AS i;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.save_slots(_organization_id uuid[], _id uuid[], _cost_cents text[], _due_at timestamp with time zone[], _stall text[], _lease_token uuid[], _leased_until timestamp with time zone[], _takeovers integer[], _messages integer[], _must_read integer[], _status text[], _waiting_on text[], _waiting_ref_id uuid[], _waiting_expires_at timestamp with time zone[], _result text[], _error text[], _cancellation text[], _error_code text[], _partial_reason text[], _segment_index integer[], _resumed_from_wait boolean[], _started_at timestamp with time zone[], _ended_at timestamp with time zone[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE "stored_schema".runs
    SET cost_cents = _cost_cents[i]::numeric, due_at = _due_at[i], stall = _stall[i]::json, lease_token = _lease_token[i],
        leased_until = _leased_until[i], takeovers = _takeovers[i], messages = _messages[i], must_read = _must_read[i],
        status = _status[i]::"stored_schema".status,
        waiting_on = _waiting_on[i], waiting_ref_id = _waiting_ref_id[i], waiting_expires_at = _waiting_expires_at[i],
        result = _result[i]::json, error = _error[i]::json, cancellation = _cancellation[i]::json, error_code = _error_code[i],
        partial_reason = _partial_reason[i], segment_index = _segment_index[i], resumed_from_wait = _resumed_from_wait[i],
        started_at = _started_at[i], ended_at = _ended_at[i]
    FROM generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND id = _id[i];
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.save_throttle(_callee text, _throttle text, _leaving_owner uuid[], _leaving uuid[], _owner uuid[], _run uuid[], _place bigint[], _document text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".throttles VALUES (_callee, _throttle::json) ON CONFLICT (callee) DO UPDATE SET document = excluded.document;
    FOR i IN 1..cardinality(_leaving) LOOP
        DELETE FROM "stored_schema".held_calls WHERE (organization_id, run_id, callee) = (_leaving_owner[i], _leaving[i], _callee);
    END LOOP;
    INSERT INTO "stored_schema".held_calls SELECT _owner[i], _run[i], _place[i], _callee, _document[i]::json FROM generate_subscripts(_run, 1) AS i;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.save_waits(_organization_id uuid[], _run_id uuid[], _id uuid[], _root_run_id uuid[], _expires_at timestamp with time zone[], _open boolean[], _topic text[], _document text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "stored_schema".waits (organization_id, run_id, id, root_run_id, expires_at, open, topic, document)
        SELECT _organization_id[i], _run_id[i], _id[i], _root_run_id[i], _expires_at[i], _open[i], _topic[i], _document[i]::json
        FROM generate_subscripts(_id, 1) AS i
        ON CONFLICT (organization_id, id) DO UPDATE SET expires_at = excluded.expires_at, open = excluded.open, document = excluded.document;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.take_locks(_name text[], _shared boolean[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    taken text;
BEGIN
    FOR i IN 1..cardinality(_name) LOOP
        taken := CASE WHEN _shared[i] THEN pg_advisory_xact_lock_shared(hashtextextended('"stored_schema".' || _name[i], 0))
                      ELSE pg_advisory_xact_lock(hashtextextended('"stored_schema".' || _name[i], 0)) END;
    END LOOP;
    RETURN true;
END $$;
CREATE FUNCTION stored_schema.tune() RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- Every statement follows an index from a few keys. Without these, a plan that was cached while
    -- a table was small would scan it once it is large.
    RETURN num_nonnulls(
        set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
        set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
        set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
        -- A host may trade durability for speed in its own commits, but not in these.
        CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END) > 0
        AND current_setting('transaction_isolation') = 'read committed';
END $$;
CREATE TABLE stored_schema.balances (
    organization_id uuid NOT NULL,
    spent bigint NOT NULL,
    reserved bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT balances_reserved_check CHECK ((reserved >= 0)),
    CONSTRAINT balances_spent_check CHECK ((spent >= 0))
);
CREATE TABLE stored_schema.chores (
    id uuid NOT NULL,
    due_at timestamp with time zone NOT NULL,
    document json NOT NULL
);
CREATE TABLE stored_schema.definition_links (
    organization_id uuid NOT NULL,
    target_id uuid NOT NULL,
    id uuid NOT NULL
);
CREATE TABLE stored_schema.definitions (
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    source_definition_id uuid,
    managed boolean NOT NULL,
    state text NOT NULL,
    draft_config json NOT NULL,
    published_config json,
    published_at timestamp with time zone,
    capability_id text,
    capability_contract json,
    capability_active boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT definitions_binding_shape CHECK ((((capability_id IS NULL) = (capability_contract IS NULL)) AND ((capability_id IS NULL) OR ((kind = 'workflow'::text) AND (state <> 'draft'::text))) AND ((NOT capability_active) OR ((capability_id IS NOT NULL) AND (state = 'active'::text))))),
    CONSTRAINT definitions_kind_check CHECK ((kind = ANY (ARRAY['agent'::text, 'workflow'::text, 'skill'::text]))),
    CONSTRAINT definitions_published_at_shape CHECK (((published_config IS NULL) = (published_at IS NULL))),
    CONSTRAINT definitions_published_shape CHECK (((state = 'draft'::text) = (published_config IS NULL))),
    CONSTRAINT definitions_state_check CHECK ((state = ANY (ARRAY['draft'::text, 'active'::text, 'disabled'::text])))
);
CREATE TABLE stored_schema.event_shapes (
    organization_id uuid NOT NULL,
    event_type text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    document json NOT NULL
);
CREATE TABLE stored_schema.event_topics (
    organization_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    topic text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE stored_schema.events (
    organization_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    document json,
    topics text[]
);
CREATE TABLE stored_schema.held_calls (
    organization_id uuid NOT NULL,
    run_id uuid NOT NULL,
    place bigint NOT NULL,
    callee text NOT NULL,
    document json NOT NULL
);
CREATE TABLE stored_schema.journal (
    run_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "position" integer NOT NULL,
    record text,
    decision text
);
ALTER TABLE ONLY stored_schema.journal ALTER COLUMN record SET COMPRESSION lz4;
ALTER TABLE ONLY stored_schema.journal ALTER COLUMN decision SET COMPRESSION lz4;
CREATE TABLE stored_schema.messages (
    run_id uuid NOT NULL,
    number integer NOT NULL,
    document text NOT NULL
);
ALTER TABLE ONLY stored_schema.messages ALTER COLUMN document SET COMPRESSION lz4;
CREATE TABLE stored_schema.migrations (
    version bigint NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE stored_schema.organizations (
    id uuid NOT NULL,
    definitions_epoch bigint DEFAULT 0 NOT NULL,
    policy_epoch bigint DEFAULT 0 NOT NULL,
    policy json DEFAULT '{}'::json NOT NULL,
    lane_limits json DEFAULT '{}'::json NOT NULL,
    triggers json DEFAULT '[]'::json NOT NULL,
    listens json DEFAULT '[]'::json NOT NULL
);
CREATE TABLE stored_schema.rulings (
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    run_id uuid,
    document json NOT NULL
);
CREATE TABLE stored_schema.runs (
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    parent_run_id uuid,
    lease_token uuid,
    leased_until timestamp with time zone,
    due_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    takeovers integer DEFAULT 0 NOT NULL,
    messages integer DEFAULT 0 NOT NULL,
    must_read integer DEFAULT 0 NOT NULL,
    lane stored_schema.lane NOT NULL,
    status stored_schema.status NOT NULL,
    stall json,
    waiting_on text,
    waiting_ref_id uuid,
    waiting_expires_at timestamp with time zone,
    segment_index integer NOT NULL,
    resumed_from_wait boolean NOT NULL,
    error_code text,
    partial_reason text,
    cost_cents numeric DEFAULT 0 NOT NULL,
    definition_id uuid NOT NULL,
    definition_name text NOT NULL,
    kind text NOT NULL,
    snapshot text COLLATE pg_catalog."C",
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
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
    CONSTRAINT runs_ended_shape CHECK (((ended_at IS NOT NULL) = (status >= 'succeeded'::stored_schema.status))),
    CONSTRAINT runs_tree_shape CHECK (((parent_run_id IS NULL) = (root_run_id = id))),
    CONSTRAINT runs_waiting_deadline_shape CHECK (((status = 'waiting'::stored_schema.status) = (waiting_expires_at IS NOT NULL))),
    CONSTRAINT runs_waiting_ref_shape CHECK (((waiting_ref_id IS NULL) OR (status = 'waiting'::stored_schema.status))),
    CONSTRAINT runs_waiting_shape CHECK (((status = 'waiting'::stored_schema.status) = (waiting_on IS NOT NULL)))
)
WITH (autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE ONLY stored_schema.runs ALTER COLUMN input SET COMPRESSION lz4;
ALTER TABLE ONLY stored_schema.runs ALTER COLUMN result SET COMPRESSION lz4;
CREATE TABLE stored_schema.snapshots (
    organization_id uuid NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    definition_id uuid NOT NULL,
    kind text NOT NULL,
    document json NOT NULL,
    put_at timestamp with time zone NOT NULL,
    CONSTRAINT snapshots_kind_check CHECK ((kind = ANY (ARRAY['agent'::text, 'workflow'::text])))
);
CREATE TABLE stored_schema.store (
    id uuid,
    secret bytea
);
CREATE TABLE stored_schema.tags (
    organization_id uuid NOT NULL,
    run_id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE stored_schema.throttles (
    callee text NOT NULL,
    document json NOT NULL
);
CREATE TABLE stored_schema.tokens (
    hash text NOT NULL,
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    document json NOT NULL
);
CREATE TABLE stored_schema.usage (
    organization_id uuid NOT NULL,
    run_id uuid NOT NULL,
    cost bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    day date NOT NULL,
    model text NOT NULL,
    definition text NOT NULL
);
CREATE TABLE stored_schema.waits (
    organization_id uuid NOT NULL,
    id uuid NOT NULL,
    run_id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    open boolean NOT NULL,
    topic text COLLATE pg_catalog."C",
    document json NOT NULL
);
INSERT INTO stored_schema.balances VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 0, 10000000, '01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d');
INSERT INTO stored_schema.balances VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 0, 10000000, '2030-01-01');
INSERT INTO stored_schema.chores VALUES ('01a2fcf4-de7f-71f8-9e08-662e154d4375', '2030-01-01 13:00:00+00', '{"id":"01a2fcf4-de7f-71f8-9e08-662e154d4375","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","due_at":"2030-01-01T13:00:00.000000Z","task":{"tick":"2030-01-01T13:00:00.000000Z"}}');
INSERT INTO stored_schema.chores VALUES ('e3d65026-7269-5b0a-8df7-eac441e85400', '2030-01-01 12:01:01+00', '{"id":"e3d65026-7269-5b0a-8df7-eac441e85400","organization_id":"a6e471c0-0000-8000-8000-706c6174666d","due_at":"2030-01-01T12:01:01.000000Z","task":{"share_room":"scarce"}}');
INSERT INTO stored_schema.definition_links VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b0cd8ca7e1', '01a2fcf4-de44-7562-803f-c0b6ec8b476f');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0ae2df043f3', 'workflow', 'queued', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before queued"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after queued"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before queued"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after queued"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0af93c54171', 'workflow', 'admission', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before admission"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after admission"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before admission"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after admission"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b0cd8ca7e1', 'workflow', 'approval', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before approval"},"tool":"write","type":"tool"},{"action":"go on","id":"gate","summary":"Check it.","ttl_s":86400,"type":"approval"},{"id":"after","input":{"name":"after approval"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before approval"},"tool":"write","type":"tool"},{"action":"go on","id":"gate","summary":"Check it.","ttl_s":86400,"type":"approval"},{"id":"after","input":{"name":"after approval"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b1881cd830', 'workflow', 'ruled', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before ruled"},"tool":"write","type":"tool"},{"id":"mail","input":{"name":"mail"},"tool":"send","type":"tool"},{"id":"after","input":{"name":"after ruled"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["send","write"],"required_scopes":["send","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before ruled"},"tool":"write","type":"tool"},{"id":"mail","input":{"name":"mail"},"tool":"send","type":"tool"},{"id":"after","input":{"name":"after ruled"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b216a7c0fc', 'workflow', 'doubt', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before doubt"},"tool":"write","type":"tool"},{"id":"maybe","input":{"unknown":1},"tool":"write","type":"tool"},{"id":"after","input":{"name":"after doubt"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before doubt"},"tool":"write","type":"tool"},{"id":"maybe","input":{"unknown":1},"tool":"write","type":"tool"},{"id":"after","input":{"name":"after doubt"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b3d4c55c15', 'workflow', 'event', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before event"},"tool":"write","type":"tool"},{"event_type":"reply","id":"reply","match":{"thread":7},"mode":"event","timeout_s":86400,"type":"wait"},{"id":"after","input":{"name":"after event"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before event"},"tool":"write","type":"tool"},{"event_type":"reply","id":"reply","match":{"thread":7},"mode":"event","timeout_s":86400,"type":"wait"},{"id":"after","input":{"name":"after event"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b4593a2c39', 'workflow', 'delay', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before delay"},"tool":"write","type":"tool"},{"id":"pause","mode":"delay","timeout_s":3600,"type":"wait"},{"id":"after","input":{"name":"after delay"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before delay"},"tool":"write","type":"tool"},{"id":"pause","mode":"delay","timeout_s":3600,"type":"wait"},{"id":"after","input":{"name":"after delay"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b5e072a6b4', 'workflow', 'retry', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before retry"},"tool":"write","type":"tool"},{"id":"flaky","input":{"transient":1},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after retry"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["read","write"],"required_scopes":["read","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before retry"},"tool":"write","type":"tool"},{"id":"flaky","input":{"transient":1},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after retry"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b6ec8b476f', 'workflow', 'children', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before children"},"tool":"write","type":"tool"},{"fanout_concurrency":2,"id":"each","input":{"$ref":"input.items"},"max_fanout":2,"type":"subworkflow","workflow":"01a2fcf4-de44-7562-803f-c0b0cd8ca7e1"},{"id":"after","input":{"name":"after children"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before children"},"tool":"write","type":"tool"},{"fanout_concurrency":2,"id":"each","input":{"$ref":"input.items"},"max_fanout":2,"type":"subworkflow","workflow":"01a2fcf4-de44-7562-803f-c0b0cd8ca7e1"},{"id":"after","input":{"name":"after children"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b7944b882c', 'workflow', 'limited', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before limited"},"tool":"write","type":"tool"},{"id":"twice","steps":[{"id":"first","input":{"name":"first"},"tool":"scarce","type":"tool"},{"id":"second","input":{"name":"second"},"tool":"scarce","type":"tool"}],"type":"sequence"},{"id":"after","input":{"name":"after limited"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["scarce","write"],"required_scopes":["scarce","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before limited"},"tool":"write","type":"tool"},{"id":"twice","steps":[{"id":"first","input":{"name":"first"},"tool":"scarce","type":"tool"},{"id":"second","input":{"name":"second"},"tool":"scarce","type":"tool"}],"type":"sequence"},{"id":"after","input":{"name":"after limited"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b8f37b0080', 'workflow', 'lost', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before lost"},"tool":"write","type":"tool"},{"id":"slow","input":{"hold":"for ever"},"tool":"put","type":"tool"},{"id":"after","input":{"name":"after lost"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["put","write"],"required_scopes":["put","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before lost"},"tool":"write","type":"tool"},{"id":"slow","input":{"hold":"for ever"},"tool":"put","type":"tool"},{"id":"after","input":{"name":"after lost"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0b9dd4d9e75', 'workflow', 'funds', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before funds"},"tool":"write","type":"tool"},{"branches":[{"id":"one","input":{"hold":"for ever"},"tool":"paid","type":"tool"},{"id":"two","input":{"hold":"for ever"},"tool":"paid","type":"tool"}],"id":"both","type":"parallel"},{"id":"after","input":{"name":"after funds"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["paid","write"],"required_scopes":["paid","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before funds"},"tool":"write","type":"tool"},{"branches":[{"id":"one","input":{"hold":"for ever"},"tool":"paid","type":"tool"},{"id":"two","input":{"hold":"for ever"},"tool":"paid","type":"tool"}],"id":"both","type":"parallel"},{"id":"after","input":{"name":"after funds"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0ba3a47b96b', 'workflow', 'failed', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before failed"},"tool":"write","type":"tool"},{"id":"no","input":{"fail":"no"},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after failed"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["read","write"],"required_scopes":["read","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before failed"},"tool":"write","type":"tool"},{"id":"no","input":{"fail":"no"},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after failed"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0bb4617f469', 'workflow', 'nightly', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before nightly"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after nightly"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before nightly"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after nightly"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-de44-7562-803f-c0bc137295d2', 'agent', 'agent', NULL, false, 'active', '{"budget_defaults":{"max_run_duration_s":86400},"instructions":"Help.","model":{"model":"small","provider":"local"},"tool_ids":["write","send"]}', '{"budget_defaults":{"max_run_duration_s":86400},"instructions":"Help.","model":{"model":"small","provider":"local"},"tool_ids":["write","send"]}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.event_shapes VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'stop', 'ed8e4db5a679cd289954e67b60e83c53fe27822792c429b39352f2e35ab66be4', '{"event_type":"stop","keys":["id"]}');
INSERT INTO stored_schema.event_shapes VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'reply', '928031ae574e9e063968fdffc8bbee396490897d63bc4a91cdc7f6ac5dc7100e', '{"event_type":"reply","keys":["thread"]}');
INSERT INTO stored_schema.held_calls VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e021-71bb-a6df-40a3ebfab07d', 2, 'scarce', '{"callee":"scarce","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e021-71bb-a6df-40a3ebfab07d","place":2,"calls":1}');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dea4-70e2-9116-de36b6b8c12a', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-dea4-70e2-9116-de37e6702250","kind":"admission","expires_at":"2030-01-02T12:00:00.000000Z"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-dee0-73ed-bf2a-f72ab18cc783","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before approval"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before approval"}}}}}]', '[{"wait_opened":{"site":"gate","id":"01a2fcf4-defb-714a-85d7-0465f6dfbf00","kind":"node","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-df1f-7101-9084-915642bbfbac","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before ruled"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before ruled"}}}}}]', '[{"wait_opened":{"site":"mail","id":"01a2fcf4-df29-73f6-b62c-fa0b59d7530c","kind":"call","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{"name":"mail"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-df4f-7771-a99c-fdbf441629dc","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before doubt"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before doubt"}}}}}]', '[{"call_begun":{"site":"maybe","arguments":{"unknown":1}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"maybe","outcome":{"unknown":{"code":"tool_interrupted","message":"the line dropped","class":"platform","partial_reason":null,"node":null}}}}]', '[{"wait_opened":{"site":"maybe","id":"01a2fcf4-df5a-7376-89a1-4ad800034c21","kind":"unknown_effect","expires_at":"2030-01-03T12:00:00.000000Z","cut_short":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-df74-771c-b144-83fd45ac004b","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before event"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before event"}}}}}]', '[{"wait_opened":{"site":"reply","id":"01a2fcf4-df7e-77c8-bbea-efefc98fdb57","kind":"event","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{"thread":7}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df8b-76f2-a057-32664861cec9', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-df94-7668-8914-7adae095dde3","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df8b-76f2-a057-32664861cec9', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before delay"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-df8b-76f2-a057-32664861cec9', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before delay"}}}}}]', '[{"wait_opened":{"site":"pause","id":"01a2fcf4-df9f-740b-97cf-11ff3895e3e2","kind":"delay","expires_at":"2030-01-01T13:00:00.000000Z"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-dfc1-74cb-a7dd-109eae5c63e0","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before retry"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before retry"}}}}}]', '[{"call_begun":{"site":"flaky","arguments":{"transient":1},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"flaky","outcome":{"transient":{"error":{"code":"tool_unavailable","message":"busy","class":"platform","partial_reason":null,"node":null}}}}}]', '[{"retry_scheduled":{"site":"flaky","at":"2030-01-01T12:00:00.589843Z"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-dfed-7006-a8fa-86f048f1b90c","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before children"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before children"}}}}}]', '[{"forked":{"site":"each","width":2}},{"child_started":{"site":"each/0","id":"01a2fcf4-dffa-7746-a8e1-e07d3f7d2430"}},{"child_started":{"site":"each/1","id":"01a2fcf4-dffa-7746-a8e1-e07e5a74838a"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dffa-7746-a8e1-e07d3f7d2430', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-e000-762b-a73d-3d0c80497bb4","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":1}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dffa-7746-a8e1-e07e5a74838a', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-e000-762b-a73d-3d0d4f25ffa1","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":2}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dffa-7746-a8e1-e07d3f7d2430', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before approval"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dffa-7746-a8e1-e07e5a74838a', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before approval"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dffa-7746-a8e1-e07d3f7d2430', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before approval"}}}}}]', '[{"wait_opened":{"site":"gate","id":"01a2fcf4-e011-72d6-9834-c2faebe9c1eb","kind":"node","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-dffa-7746-a8e1-e07e5a74838a', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before approval"}}}}}]', '[{"wait_opened":{"site":"gate","id":"01a2fcf4-e011-72d6-9834-c2fb7355c6ba","kind":"node","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e021-71bb-a6df-40a3ebfab07d', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-e02e-708f-ae56-438ef388069f","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e021-71bb-a6df-40a3ebfab07d', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before limited"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e021-71bb-a6df-40a3ebfab07d', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before limited"}}}}}]', '[{"call_begun":{"site":"first","arguments":{"name":"first"},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e021-71bb-a6df-40a3ebfab07d', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"first","outcome":{"output":{"value":{"name":"first"}}}}}]', NULL);
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e057-75e5-a933-fc66549623fb', '2030-01-01 12:00:00+00', 0, NULL, '[{"call_begun":{"site":"turn-1","arguments":{"max_output_tokens":4096},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e057-75e5-a933-fc66549623fb', '2030-01-01 12:00:00+00', 1, '[{"call_settled":{"site":"turn-1","outcome":{"reply":{"calls":[{"id":"call-0","name":"write","arguments":"{\"name\":\"before agent\"}"}]}}}}]', '[{"call_begun":{"site":"turn-1/0","arguments":{"name":"before agent"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e057-75e5-a933-fc66549623fb', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"turn-1/0","outcome":{"output":{"value":{"name":"before agent"}}}}}]', '[{"call_begun":{"site":"turn-2","arguments":{"max_output_tokens":4096},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e057-75e5-a933-fc66549623fb', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"turn-2","outcome":{"reply":{"calls":[{"id":"call-0","name":"send","arguments":"{}"}]}}}}]', '[{"wait_opened":{"site":"turn-2/0","id":"01a2fcf4-e065-7718-861d-a497a9fdafa9","kind":"call","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-e09d-73cd-bc74-caac8be59a46","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before failed"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before failed"}}}}}]', '[{"call_begun":{"site":"no","arguments":{"fail":"no"},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"no","outcome":{"error":{"code":"no","message":"no","class":"business","partial_reason":null,"node":null}}}}]', NULL);
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e0bf-759c-9724-d03d7de06997', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-e0c3-767c-913d-51142ac62c54","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e0bf-759c-9724-d03d7de06997', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before lost"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2fcf4-e0d8-71d3-b305-bdcdb38634b1","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e0bf-759c-9724-d03d7de06997', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before lost"}}}}}]', '[{"call_begun":{"site":"slow","arguments":{"hold":"for ever"},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before funds"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before funds"}}}}}]', '[{"forked":{"site":"both","width":2}},{"call_begun":{"site":"one","arguments":{"hold":"for ever"},"repeatable":true,"reserved":10}}]');
INSERT INTO stored_schema.migrations VALUES (1, '2027-01-10 00:17:15.703159+00');
INSERT INTO stored_schema.organizations VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 3, 2, '{"rules":[{"action":"send","effect":"require_approval"},{"action":"run.start","definition":"01a2fcf4-de44-7562-803f-c0af93c54171","effect":"require_approval"}]}', '{"interactive":null,"batch":null}', '[{"id":"01a2fcf4-de7f-71f8-9e08-662e154d4375","config":{"cron":"0 13 * * *","definition":"01a2fcf4-de44-7562-803f-c0bb4617f469","input":{"id":0},"name":"nightly"},"scopes":["*"]}]', '[]');
INSERT INTO stored_schema.rulings VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df29-73f6-b62c-fa0a4d5f77e3', '01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '{"id":"01a2fcf4-df29-73f6-b62c-fa0a4d5f77e3","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df11-7282-8ac3-db5a05d3eaf1","action":"send","effect":"require_approval","rule":"rules[0]","at":"2030-01-01T12:00:00.000000Z"}');
INSERT INTO stored_schema.rulings VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e065-7718-861d-a496c6cd74c5', '01a2fcf4-e057-75e5-a933-fc66549623fb', '{"id":"01a2fcf4-e065-7718-861d-a496c6cd74c5","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e057-75e5-a933-fc66549623fb","action":"send","effect":"require_approval","rule":"rules[0]","at":"2030-01-01T12:00:00.000000Z"}');
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dea4-70e2-9116-de36b6b8c12a', '01a2fcf4-dea4-70e2-9116-de36b6b8c12a', NULL, NULL, NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', NULL, NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2fcf4-dea4-70e2-9116-de37e6702250', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0af93c54171', 'admission', 'workflow', '71d2636089f218f7ab79f781a0073a5c1c01d60c78be6cd940b71f507e3073b7', '77c16238676ea9a9b292e018007bfa56ec7b846282f490e8ee140fd3179308e7', 'api', NULL, '{}', NULL, NULL, '{"effect":"require_approval","rule":"rules[1]"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', NULL, '01a2fcf4-dee9-769e-9794-d6b883e7bdbe', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2fcf4-defb-714a-85d7-0465f6dfbf00', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b0cd8ca7e1', 'approval', 'workflow', '70d2c245a83b965e2b7356a9e9f248485110b2fa10c64a56eccaa50307f04afb', '29ec2167de243fd7c8b1e2e5c05354a825918483db73a44d1f154d5ba4e2d35b', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', NULL, '01a2fcf4-df22-72b6-b98e-74bed8ca260e', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2fcf4-df29-73f6-b62c-fa0b59d7530c', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b1881cd830', 'ruled', 'workflow', '924121761333b66a58c3e64471e2546a362bc5b16f788e9b52942a79db283825', 'e1dabecb9166dfcb969d671cb0e073c527387f3bc72a3aa236c40c39387ce8f6', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["send","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '01a2fcf4-df41-76e3-873d-7a3bd8d3b351', NULL, '01a2fcf4-df52-70b8-b723-ff6eafed334b', NULL, '2030-01-03 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2fcf4-df5a-7376-89a1-4ad800034c21', '2030-01-03 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b216a7c0fc', 'doubt', 'workflow', '67a25c3ef7528d1e26825e00731f1cd793cd651177c4b5385a8b7b0548161907', 'b0fbcbb0522dd2e8c81ed363b6ce383020910178e9e81e5c4930af1c43c53f8b', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '01a2fcf4-df6a-7401-a8c4-d3c5c705f632', NULL, '01a2fcf4-df77-730e-8862-a8b8e19e1348', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'event', '01a2fcf4-df7e-77c8-bbea-efefc98fdb57', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b3d4c55c15', 'event', 'workflow', '8a60130fe8f6772a6a40444f457fdc13ae23243d5f74c7ae80882938685e14bf', '629c1f9bccb3b9d9731113781ebbcfd6f793da1f57e9f1f64cef174a1b4aeb05', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df8b-76f2-a057-32664861cec9', '01a2fcf4-df8b-76f2-a057-32664861cec9', NULL, '01a2fcf4-df98-7117-beff-eba0590afcc0', NULL, '2030-01-01 13:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'delay', '01a2fcf4-df9f-740b-97cf-11ff3895e3e2', '2030-01-01 13:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b4593a2c39', 'delay', 'workflow', 'df8fda8a34ad89d396a43281a1927bf985ab4e2e7cdf79cfa54401fccfcdb2e4', '39c1484e9466e0cf1d8ed4fe1961aa55aab2f705fb7aee0a76927eb315db8ada', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', '01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', NULL, '01a2fcf4-dfc3-761e-9521-945c9e0e6949', NULL, '2030-01-01 12:00:00.589843+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b5e072a6b4', 'retry', 'workflow', '3b039b43b588055edf16ad1260b13fe93d4c1131b97c67320c8ec0ff88a41842', '1bb0743ee4a3279694f4215dedee62b336fad604ea86890a1f821e1c4be66027', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["read","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', NULL, '01a2fcf4-dff2-75b9-b0ad-729d4acd2f3b', NULL, '2030-01-03 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b6ec8b476f', 'children', 'workflow', '7615e1247c72062e1dea2de1f016e516d73cba9945fd0f3bed504d5e8a2377d8', 'aa5cc49d4fb1f7e146570ff9a81ac63323e68f5fc4baecd4a96c06b8af4e9120', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dffa-7746-a8e1-e07d3f7d2430', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '01a2fcf4-e006-74e0-838d-abcb3f6165ae', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'batch', 'waiting', NULL, 'approval', '01a2fcf4-e011-72d6-9834-c2faebe9c1eb', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b0cd8ca7e1', 'approval', 'workflow', '70d2c245a83b965e2b7356a9e9f248485110b2fa10c64a56eccaa50307f04afb', 'e7e115803129fdbcf96353b462eaa9867de958bcbb02d8422a25484f7c964665', 'workflow_step', NULL, '{}', NULL, '{"runs":["01a2fcf4-dfe3-77c3-b257-34a1ac68896d"],"definitions":["01a2fcf4-de44-7562-803f-c0b6ec8b476f"],"node":"each/0","max_cost_cents":15,"since":"2030-01-01T12:00:00.000000Z"}', '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":1}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dffa-7746-a8e1-e07e5a74838a', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '01a2fcf4-e006-74e0-838d-abcb3f6165ae', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'batch', 'waiting', NULL, 'approval', '01a2fcf4-e011-72d6-9834-c2fb7355c6ba', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b0cd8ca7e1', 'approval', 'workflow', '70d2c245a83b965e2b7356a9e9f248485110b2fa10c64a56eccaa50307f04afb', '76c475b0fd84dd6c0a53c3656067e1bef5b20e142e2c3b27bf36e15c322442d0', 'workflow_step', NULL, '{}', NULL, '{"runs":["01a2fcf4-dfe3-77c3-b257-34a1ac68896d"],"definitions":["01a2fcf4-de44-7562-803f-c0b6ec8b476f"],"node":"each/1","max_cost_cents":15,"since":"2030-01-01T12:00:00.000000Z"}', '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":2}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e021-71bb-a6df-40a3ebfab07d', '01a2fcf4-e021-71bb-a6df-40a3ebfab07d', NULL, '01a2fcf4-e031-7756-8691-58e166dd7d2f', NULL, '2030-01-01 12:00:30+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b7944b882c', 'limited', 'workflow', '19e445d0a6d2fd192ba4f4a9a28f7a11bdeabc78c26e8dc97c5efa024b4faacd', '702c7ca5aa911bbad3677171d7bea415b30aad58af53f2c77faa69a0a3211871', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["scarce","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e057-75e5-a933-fc66549623fb', '01a2fcf4-e057-75e5-a933-fc66549623fb', NULL, '01a2fcf4-e059-707c-8029-614c7b4b2872', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2fcf4-e065-7718-861d-a497a9fdafa9', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0bc137295d2', 'agent', 'agent', '6de345f8f2e1f49a5cfcb0aea046bffbf5a90055318dabf0ed44c24d9774d373', '4c76091728022607ba0508804cf716a8899e9c295aba0e87ab957c3a7175b836', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["send","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e071-7747-86a8-f61a1da8b78e', '01a2fcf4-e071-7747-86a8-f61a1da8b78e', NULL, '01a2fcf4-e07b-7386-a7c7-a992d72da833', NULL, NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', 0, 0, 0, 'interactive', 'failed', NULL, NULL, NULL, NULL, 0, false, 'purged', NULL, 0, '01a2fcf4-de44-7562-803f-c0ba3a47b96b', 'failed', 'workflow', NULL, '5718e38069b1e2234cd26ded337bd7fff56d01cef1c846a526319485c8acc8ac', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["read","write"]}', 'null', NULL, '{"code":"purged","message":"","class":"business","partial_reason":null,"node":"no"}', NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', '01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', NULL, '01a2fcf4-e0a0-734e-b6df-02946ff4852d', NULL, NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', 0, 0, 0, 'interactive', 'failed', NULL, NULL, NULL, NULL, 0, false, 'no', NULL, 0, '01a2fcf4-de44-7562-803f-c0ba3a47b96b', 'failed', 'workflow', '0ff86529699f9762c39b0313efab9c89b1104ccd3379a2d87d22b41c7f9d1273', 'dede0058598173280507bb7dbbc2d237deb742b8f9701fcad3e9815320280717', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["read","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, '{"code":"no","message":"no","class":"business","partial_reason":null,"node":"no"}', NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e0bf-759c-9724-d03d7de06997', '01a2fcf4-e0bf-759c-9724-d03d7de06997', NULL, '01a2fcf4-e0cb-7649-aa8c-040f76a491cb', '2030-01-01 12:00:15+00', NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b8f37b0080', 'lost', 'workflow', '913bf638b1e57acaecb4150d7f49de776650cc0cf78fdf60d91c58e3b43d60e0', '799b3e94d46ab2b5e140a5412aaa8f6be6e7f35f33c47edf186c0bff5ce4d083', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["put","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', NULL, '01a2fcf4-e0e0-76b1-b0b9-63cdc03b2e9f', '2030-01-01 12:00:15+00', NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0b9dd4d9e75', 'funds', 'workflow', '245be2d45d458ce8f5a4a0d2143e205beca97bcdac8174d21725b9525a5e4bde', '8e1819084f6c4ebade3c9a86e49e0b3310ac78bde8c67f3d768d0afc6fbb7263', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["paid","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e0fc-72db-9dc8-c0907d749d08', '01a2fcf4-e0fc-72db-9dc8-c0907d749d08', NULL, NULL, NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, NULL, 0, 0, 0, 'interactive', 'queued', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2fcf4-de44-7562-803f-c0ae2df043f3', 'queued', 'workflow', '3d5a40fc33ff709a288e75856b0ba62d1f6bff496fab680bf1dfd779da66dd6d', 'ad665ebfbdb45e4499cea8a7907166a51d7be2f55c3fcd41c047e93f021a8a52', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '71d2636089f218f7ab79f781a0073a5c1c01d60c78be6cd940b71f507e3073b7', '01a2fcf4-de44-7562-803f-c0af93c54171', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before admission"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after admission"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2fcf4-de44-7562-803f-c0af93c54171","name":"admission","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '924121761333b66a58c3e64471e2546a362bc5b16f788e9b52942a79db283825', '01a2fcf4-de44-7562-803f-c0b1881cd830', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before ruled"},"tool":"write","type":"tool"},{"id":"mail","input":{"name":"mail"},"tool":"send","type":"tool"},{"id":"after","input":{"name":"after ruled"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["send","write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b1881cd830","name":"ruled","required_scopes":["send","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '67a25c3ef7528d1e26825e00731f1cd793cd651177c4b5385a8b7b0548161907', '01a2fcf4-de44-7562-803f-c0b216a7c0fc', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before doubt"},"tool":"write","type":"tool"},{"id":"maybe","input":{"unknown":1},"tool":"write","type":"tool"},{"id":"after","input":{"name":"after doubt"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b216a7c0fc","name":"doubt","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '8a60130fe8f6772a6a40444f457fdc13ae23243d5f74c7ae80882938685e14bf', '01a2fcf4-de44-7562-803f-c0b3d4c55c15', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before event"},"tool":"write","type":"tool"},{"event_type":"reply","id":"reply","match":{"thread":7},"mode":"event","timeout_s":86400,"type":"wait"},{"id":"after","input":{"name":"after event"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b3d4c55c15","name":"event","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'df8fda8a34ad89d396a43281a1927bf985ab4e2e7cdf79cfa54401fccfcdb2e4', '01a2fcf4-de44-7562-803f-c0b4593a2c39', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before delay"},"tool":"write","type":"tool"},{"id":"pause","mode":"delay","timeout_s":3600,"type":"wait"},{"id":"after","input":{"name":"after delay"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b4593a2c39","name":"delay","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '3b039b43b588055edf16ad1260b13fe93d4c1131b97c67320c8ec0ff88a41842', '01a2fcf4-de44-7562-803f-c0b5e072a6b4', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before retry"},"tool":"write","type":"tool"},{"id":"flaky","input":{"transient":1},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after retry"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["read","write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b5e072a6b4","name":"retry","required_scopes":["read","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '70d2c245a83b965e2b7356a9e9f248485110b2fa10c64a56eccaa50307f04afb', '01a2fcf4-de44-7562-803f-c0b0cd8ca7e1', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before approval"},"tool":"write","type":"tool"},{"action":"go on","id":"gate","summary":"Check it.","ttl_s":86400,"type":"approval"},{"id":"after","input":{"name":"after approval"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b0cd8ca7e1","name":"approval","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '7615e1247c72062e1dea2de1f016e516d73cba9945fd0f3bed504d5e8a2377d8', '01a2fcf4-de44-7562-803f-c0b6ec8b476f', 'workflow', '{"body":{"workflow":{"children":{"01a2fcf4-de44-7562-803f-c0b0cd8ca7e1":"70d2c245a83b965e2b7356a9e9f248485110b2fa10c64a56eccaa50307f04afb"},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before children"},"tool":"write","type":"tool"},{"fanout_concurrency":2,"id":"each","input":{"$ref":"input.items"},"max_fanout":2,"type":"subworkflow","workflow":"01a2fcf4-de44-7562-803f-c0b0cd8ca7e1"},{"id":"after","input":{"name":"after children"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b6ec8b476f","name":"children","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '19e445d0a6d2fd192ba4f4a9a28f7a11bdeabc78c26e8dc97c5efa024b4faacd', '01a2fcf4-de44-7562-803f-c0b7944b882c', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before limited"},"tool":"write","type":"tool"},{"id":"twice","steps":[{"id":"first","input":{"name":"first"},"tool":"scarce","type":"tool"},{"id":"second","input":{"name":"second"},"tool":"scarce","type":"tool"}],"type":"sequence"},{"id":"after","input":{"name":"after limited"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["scarce","write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b7944b882c","name":"limited","required_scopes":["scarce","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '6de345f8f2e1f49a5cfcb0aea046bffbf5a90055318dabf0ed44c24d9774d373', '01a2fcf4-de44-7562-803f-c0bc137295d2', 'agent', '{"body":{"agent":{"context_policy":{"max_bytes":32768,"refresh_on_resume":false,"sources":[]},"instructions":"Help.","model":{"max_output_tokens":4096,"model":"small","provider":"local","temperature":null},"output_schema":null,"tools":[{"description":"","input_schema":{"type":"object"},"name":"write","side_effects":"write"},{"description":"","input_schema":{"type":"object"},"name":"send","side_effects":"send"}]}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":100,"max_run_duration_s":86400,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["send","write"],"definition_id":"01a2fcf4-de44-7562-803f-c0bc137295d2","name":"agent","required_scopes":[]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '0ff86529699f9762c39b0313efab9c89b1104ccd3379a2d87d22b41c7f9d1273', '01a2fcf4-de44-7562-803f-c0ba3a47b96b', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before failed"},"tool":"write","type":"tool"},{"id":"no","input":{"fail":"no"},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after failed"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["read","write"],"definition_id":"01a2fcf4-de44-7562-803f-c0ba3a47b96b","name":"failed","required_scopes":["read","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '3d5a40fc33ff709a288e75856b0ba62d1f6bff496fab680bf1dfd779da66dd6d', '01a2fcf4-de44-7562-803f-c0ae2df043f3', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before queued"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after queued"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2fcf4-de44-7562-803f-c0ae2df043f3","name":"queued","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '913bf638b1e57acaecb4150d7f49de776650cc0cf78fdf60d91c58e3b43d60e0', '01a2fcf4-de44-7562-803f-c0b8f37b0080', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before lost"},"tool":"write","type":"tool"},{"id":"slow","input":{"hold":"for ever"},"tool":"put","type":"tool"},{"id":"after","input":{"name":"after lost"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["put","write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b8f37b0080","name":"lost","required_scopes":["put","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '245be2d45d458ce8f5a4a0d2143e205beca97bcdac8174d21725b9525a5e4bde', '01a2fcf4-de44-7562-803f-c0b9dd4d9e75', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before funds"},"tool":"write","type":"tool"},{"branches":[{"id":"one","input":{"hold":"for ever"},"tool":"paid","type":"tool"},{"id":"two","input":{"hold":"for ever"},"tool":"paid","type":"tool"}],"id":"both","type":"parallel"},{"id":"after","input":{"name":"after funds"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["paid","write"],"definition_id":"01a2fcf4-de44-7562-803f-c0b9dd4d9e75","name":"funds","required_scopes":["paid","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.store VALUES ('bf0c106c-7a16-471f-a6ff-bbf3bc7aa739', '\x62836600ceb3411470de6c2826f71f6db9bb5def74d17eee49c4ec8981500558');
INSERT INTO stored_schema.throttles VALUES ('scarce', '{"limit":{"max_concurrency":null,"max_per_minute":1},"shares":[],"starts":{"2030-01-01T12:01:01.000000Z":1},"served":1,"tails":{"6385d1ba-6943-5b2b-9642-ee1cdc51077d":2}}');
INSERT INTO stored_schema.tokens VALUES ('2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b', '6385d1ba-6943-5b2b-9642-ee1cdc51077d', '00000000-0000-0000-0000-000000000000', '{"id":"00000000-0000-0000-0000-000000000000","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","identity":{"kind":"user","id":"admin"},"scopes":["*"],"created_at":"2030-01-01T12:00:00.000000Z"}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dea4-70e2-9116-de37e6702250', '01a2fcf4-dea4-70e2-9116-de36b6b8c12a', '01a2fcf4-dea4-70e2-9116-de36b6b8c12a', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2fcf4-dea4-70e2-9116-de37e6702250","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-dea4-70e2-9116-de36b6b8c12a","root_run_id":"01a2fcf4-dea4-70e2-9116-de36b6b8c12a","definition_name":"admission","node":null,"kind":"admission","rule":"rules[1]","input":{"id":0,"items":[{"id":1},{"id":2}]},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dee0-73ed-bf2a-f72ab18cc783', '01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-dee0-73ed-bf2a-f72ab18cc783","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-ded0-7063-b5f1-5eddc7c7d967","root_run_id":"01a2fcf4-ded0-7063-b5f1-5eddc7c7d967","definition_name":"approval","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-defb-714a-85d7-0465f6dfbf00', '01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '01a2fcf4-ded0-7063-b5f1-5eddc7c7d967', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2fcf4-defb-714a-85d7-0465f6dfbf00","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-ded0-7063-b5f1-5eddc7c7d967","root_run_id":"01a2fcf4-ded0-7063-b5f1-5eddc7c7d967","definition_name":"approval","node":"gate","kind":"node","action":"go on","summary":"Check it.","input":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df1f-7101-9084-915642bbfbac', '01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-df1f-7101-9084-915642bbfbac","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df11-7282-8ac3-db5a05d3eaf1","root_run_id":"01a2fcf4-df11-7282-8ac3-db5a05d3eaf1","definition_name":"ruled","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df29-73f6-b62c-fa0b59d7530c', '01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '01a2fcf4-df11-7282-8ac3-db5a05d3eaf1', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2fcf4-df29-73f6-b62c-fa0b59d7530c","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df11-7282-8ac3-db5a05d3eaf1","root_run_id":"01a2fcf4-df11-7282-8ac3-db5a05d3eaf1","definition_name":"ruled","node":"mail","kind":"call","rule":"rules[0]","tool":"send","arguments":{"name":"mail"},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df4f-7771-a99c-fdbf441629dc', '01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-df4f-7771-a99c-fdbf441629dc","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df41-76e3-873d-7a3bd8d3b351","root_run_id":"01a2fcf4-df41-76e3-873d-7a3bd8d3b351","definition_name":"doubt","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df5a-7376-89a1-4ad800034c21', '01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '01a2fcf4-df41-76e3-873d-7a3bd8d3b351', '2030-01-03 12:00:00+00', true, NULL, '{"id":"01a2fcf4-df5a-7376-89a1-4ad800034c21","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df41-76e3-873d-7a3bd8d3b351","root_run_id":"01a2fcf4-df41-76e3-873d-7a3bd8d3b351","definition_name":"doubt","node":"maybe","kind":"unknown_effect","tool":"write","arguments":{"unknown":1},"idempotency_key":"d061e57c-d644-5b61-afac-8a205d819d62","cause":"the line dropped","max_output_bytes":32768,"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-03T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df74-771c-b144-83fd45ac004b', '01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-df74-771c-b144-83fd45ac004b","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df6a-7401-a8c4-d3c5c705f632","root_run_id":"01a2fcf4-df6a-7401-a8c4-d3c5c705f632","definition_name":"event","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df7e-77c8-bbea-efefc98fdb57', '01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '01a2fcf4-df6a-7401-a8c4-d3c5c705f632', '2030-01-02 12:00:00+00', true, '57dbbb60ce52dd4f17fe05f600bd02bd8811f74d52ff65aed994612a574f15d4', '{"id":"01a2fcf4-df7e-77c8-bbea-efefc98fdb57","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df6a-7401-a8c4-d3c5c705f632","root_run_id":"01a2fcf4-df6a-7401-a8c4-d3c5c705f632","definition_name":"event","node":"reply","kind":"event","event_type":"reply","topic":"57dbbb60ce52dd4f17fe05f600bd02bd8811f74d52ff65aed994612a574f15d4","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-df94-7668-8914-7adae095dde3', '01a2fcf4-df8b-76f2-a057-32664861cec9', '01a2fcf4-df8b-76f2-a057-32664861cec9', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-df94-7668-8914-7adae095dde3","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-df8b-76f2-a057-32664861cec9","root_run_id":"01a2fcf4-df8b-76f2-a057-32664861cec9","definition_name":"delay","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dfc1-74cb-a7dd-109eae5c63e0', '01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', '01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-dfc1-74cb-a7dd-109eae5c63e0","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3","root_run_id":"01a2fcf4-dfb8-77e9-96fb-1a153bbd9dd3","definition_name":"retry","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-dfed-7006-a8fa-86f048f1b90c', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-dfed-7006-a8fa-86f048f1b90c","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-dfe3-77c3-b257-34a1ac68896d","root_run_id":"01a2fcf4-dfe3-77c3-b257-34a1ac68896d","definition_name":"children","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e000-762b-a73d-3d0c80497bb4', '01a2fcf4-dffa-7746-a8e1-e07d3f7d2430', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-31 12:00:00+00', true, '9ca9df2de80bdcb71f1c20a5ea8bfb3db816d566ab56b68d8852b5bed13155fa', '{"id":"01a2fcf4-e000-762b-a73d-3d0c80497bb4","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-dffa-7746-a8e1-e07d3f7d2430","root_run_id":"01a2fcf4-dfe3-77c3-b257-34a1ac68896d","definition_name":"approval","node":null,"kind":"event","event_type":"stop","topic":"9ca9df2de80bdcb71f1c20a5ea8bfb3db816d566ab56b68d8852b5bed13155fa","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e000-762b-a73d-3d0d4f25ffa1', '01a2fcf4-dffa-7746-a8e1-e07e5a74838a', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-31 12:00:00+00', true, '42a7e379e2706bfa696d7d1b0baa90047f191e9a7394d4a8bbd7eb6faf1cd9ff', '{"id":"01a2fcf4-e000-762b-a73d-3d0d4f25ffa1","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-dffa-7746-a8e1-e07e5a74838a","root_run_id":"01a2fcf4-dfe3-77c3-b257-34a1ac68896d","definition_name":"approval","node":null,"kind":"event","event_type":"stop","topic":"42a7e379e2706bfa696d7d1b0baa90047f191e9a7394d4a8bbd7eb6faf1cd9ff","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e011-72d6-9834-c2faebe9c1eb', '01a2fcf4-dffa-7746-a8e1-e07d3f7d2430', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2fcf4-e011-72d6-9834-c2faebe9c1eb","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-dffa-7746-a8e1-e07d3f7d2430","root_run_id":"01a2fcf4-dfe3-77c3-b257-34a1ac68896d","definition_name":"approval","node":"gate","kind":"node","action":"go on","summary":"Check it.","input":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e011-72d6-9834-c2fb7355c6ba', '01a2fcf4-dffa-7746-a8e1-e07e5a74838a', '01a2fcf4-dfe3-77c3-b257-34a1ac68896d', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2fcf4-e011-72d6-9834-c2fb7355c6ba","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-dffa-7746-a8e1-e07e5a74838a","root_run_id":"01a2fcf4-dfe3-77c3-b257-34a1ac68896d","definition_name":"approval","node":"gate","kind":"node","action":"go on","summary":"Check it.","input":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e02e-708f-ae56-438ef388069f', '01a2fcf4-e021-71bb-a6df-40a3ebfab07d', '01a2fcf4-e021-71bb-a6df-40a3ebfab07d', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-e02e-708f-ae56-438ef388069f","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e021-71bb-a6df-40a3ebfab07d","root_run_id":"01a2fcf4-e021-71bb-a6df-40a3ebfab07d","definition_name":"limited","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e065-7718-861d-a497a9fdafa9', '01a2fcf4-e057-75e5-a933-fc66549623fb', '01a2fcf4-e057-75e5-a933-fc66549623fb', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2fcf4-e065-7718-861d-a497a9fdafa9","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e057-75e5-a933-fc66549623fb","root_run_id":"01a2fcf4-e057-75e5-a933-fc66549623fb","definition_name":"agent","node":"turn-2/0","kind":"call","rule":"rules[0]","tool":"send","arguments":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e09d-73cd-bc74-caac8be59a46', '01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', '01a2fcf4-e095-76b5-b27d-0adfa33a2ec6', '2030-01-31 12:00:00+00', false, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-e09d-73cd-bc74-caac8be59a46","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e095-76b5-b27d-0adfa33a2ec6","root_run_id":"01a2fcf4-e095-76b5-b27d-0adfa33a2ec6","definition_name":"failed","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":{"verdict":"cancelled","by":null,"comment":null,"at":"2030-01-01T12:00:00.000000Z"}}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e0c3-767c-913d-51142ac62c54', '01a2fcf4-e0bf-759c-9724-d03d7de06997', '01a2fcf4-e0bf-759c-9724-d03d7de06997', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-e0c3-767c-913d-51142ac62c54","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e0bf-759c-9724-d03d7de06997","root_run_id":"01a2fcf4-e0bf-759c-9724-d03d7de06997","definition_name":"lost","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2fcf4-e0d8-71d3-b305-bdcdb38634b1', '01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2fcf4-e0d8-71d3-b305-bdcdb38634b1","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d","root_run_id":"01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d","definition_name":"funds","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'd642ee15-0a4d-5c62-96f2-4c230f0cd927', '01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d', '2030-01-03 12:00:00+00', true, '0000000000000000000000000000000000000000000000000000000000000000', '{"id":"d642ee15-0a4d-5c62-96f2-4c230f0cd927","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d","root_run_id":"01a2fcf4-e0d0-7648-90dd-2a8943e6ef8d","definition_name":"funds","node":null,"kind":"funds","amount":10,"budget":{"tree":15,"day":null},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-03T12:00:00.000000Z","closed":null}');
ALTER TABLE ONLY stored_schema.balances
    ADD CONSTRAINT balances_pkey PRIMARY KEY (organization_id, account);
ALTER TABLE ONLY stored_schema.chores
    ADD CONSTRAINT chores_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stored_schema.definition_links
    ADD CONSTRAINT definition_links_pkey PRIMARY KEY (organization_id, id, target_id);
ALTER TABLE ONLY stored_schema.definitions
    ADD CONSTRAINT definitions_organization_id_id_kind_key UNIQUE (organization_id, id, kind);
ALTER TABLE ONLY stored_schema.definitions
    ADD CONSTRAINT definitions_pkey PRIMARY KEY (organization_id, id);
ALTER TABLE ONLY stored_schema.event_shapes
    ADD CONSTRAINT event_shapes_pkey PRIMARY KEY (organization_id, event_type, digest);
ALTER TABLE ONLY stored_schema.event_topics
    ADD CONSTRAINT event_topics_pkey PRIMARY KEY (organization_id, topic, at, event_id);
ALTER TABLE ONLY stored_schema.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (organization_id, id);
ALTER TABLE ONLY stored_schema.held_calls
    ADD CONSTRAINT held_calls_pkey PRIMARY KEY (organization_id, run_id, callee);
ALTER TABLE ONLY stored_schema.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (run_id, "position");
ALTER TABLE ONLY stored_schema.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (run_id, number);
ALTER TABLE ONLY stored_schema.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY stored_schema.organizations
    ADD CONSTRAINT organizations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stored_schema.rulings
    ADD CONSTRAINT rulings_pkey PRIMARY KEY (organization_id, id);
ALTER TABLE ONLY stored_schema.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (organization_id, id);
ALTER TABLE ONLY stored_schema.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (organization_id, digest, definition_id, kind);
ALTER TABLE ONLY stored_schema.tags
    ADD CONSTRAINT tags_pkey PRIMARY KEY (run_id, key);
ALTER TABLE ONLY stored_schema.throttles
    ADD CONSTRAINT throttles_pkey PRIMARY KEY (callee);
ALTER TABLE ONLY stored_schema.tokens
    ADD CONSTRAINT tokens_organization_id_id_key UNIQUE (organization_id, id);
ALTER TABLE ONLY stored_schema.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY stored_schema.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (organization_id, day, run_id, model);
ALTER TABLE ONLY stored_schema.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (organization_id, id);
CREATE INDEX chores_by_due_time ON stored_schema.chores USING btree (due_at, id) WHERE (due_at > '-infinity'::timestamp with time zone);
CREATE INDEX definition_links_to ON stored_schema.definition_links USING btree (target_id) WHERE (target_id <> id);
CREATE INDEX definitions_by_age ON stored_schema.definitions USING btree (organization_id, created_at, id) WHERE (created_at > '-infinity'::timestamp with time zone);
CREATE INDEX definitions_by_name ON stored_schema.definitions USING btree (organization_id, name) WHERE (name <> ''::text);
CREATE UNIQUE INDEX definitions_one_executor ON stored_schema.definitions USING btree (organization_id, capability_id) WHERE capability_active;
CREATE INDEX events_by_age ON stored_schema.events USING btree (organization_id, at, id) WHERE (document IS NULL);
CREATE INDEX events_undelivered ON stored_schema.events USING btree (at, organization_id, id) WHERE (document IS NOT NULL);
CREATE INDEX held_calls_in_line ON stored_schema.held_calls USING btree (callee, place, run_id) WHERE (place >= 0);
CREATE INDEX runs_by_due_time ON stored_schema.runs USING btree (due_at) WHERE ((due_at IS NOT NULL) AND (leased_until IS NULL));
CREATE INDEX runs_by_lane ON stored_schema.runs USING btree (lane, organization_id, due_at, id) WHERE ((due_at IS NOT NULL) AND (leased_until IS NULL));
CREATE INDEX runs_by_status ON stored_schema.runs USING btree (organization_id, ((parent_run_id IS NULL)), status, id) WHERE ((leased_until IS NULL) AND (snapshot IS NOT NULL));
CREATE INDEX runs_by_tree ON stored_schema.runs USING btree (root_run_id, id) WHERE (parent_run_id IS NOT NULL);
CREATE INDEX runs_leased ON stored_schema.runs USING btree (uuid_hash(id)) WHERE (leased_until IS NOT NULL);
CREATE UNIQUE INDEX runs_start_key ON stored_schema.runs USING btree ((("left"(idempotency_key, 32))::uuid), organization_id) WHERE (idempotency_key <> ''::text);
CREATE INDEX tags_by_value ON stored_schema.tags USING btree (organization_id, key, value, run_id) WHERE (value <> ''::text);
CREATE INDEX waits_by_run ON stored_schema.waits USING btree (run_id);
CREATE INDEX waits_by_topic ON stored_schema.waits USING btree (topic, organization_id) WHERE (open AND (topic IS NOT NULL));
CREATE INDEX waits_inbox ON stored_schema.waits USING btree (organization_id, id) WHERE (open AND (topic IS NULL));
CREATE TRIGGER definitions_binding_frozen BEFORE UPDATE ON stored_schema.definitions FOR EACH ROW WHEN (((old.capability_id IS NOT NULL) AND (((new.capability_id IS DISTINCT FROM old.capability_id) OR ((new.capability_contract)::text IS DISTINCT FROM (old.capability_contract)::text)) OR ((new.published_config)::text IS DISTINCT FROM (old.published_config)::text)))) EXECUTE FUNCTION stored_schema.refuse('a bound workflow and its contract never change');
CREATE TRIGGER definitions_delete_drafts_only BEFORE DELETE ON stored_schema.definitions FOR EACH ROW WHEN ((old.state <> 'draft'::text)) EXECUTE FUNCTION stored_schema.refuse('a published definition is disabled, never deleted');
CREATE TRIGGER definitions_stay_published BEFORE UPDATE ON stored_schema.definitions FOR EACH ROW WHEN (((old.state <> 'draft'::text) AND (new.state = 'draft'::text))) EXECUTE FUNCTION stored_schema.refuse('a published definition never returns to draft');
CREATE TRIGGER runs_frozen_columns BEFORE UPDATE OF organization_id, id, root_run_id, parent_run_id, lineage, definition_id, kind, idempotency_key, principal ON stored_schema.runs FOR EACH ROW EXECUTE FUNCTION stored_schema.refuse('a run''s identity, tree, definition and authority never change');
CREATE TRIGGER runs_frozen_snapshot BEFORE UPDATE OF snapshot ON stored_schema.runs FOR EACH ROW WHEN (((new.snapshot IS NOT NULL) OR (old.ended_at IS NULL))) EXECUTE FUNCTION stored_schema.refuse('a run keeps its snapshot until it has ended and is purged');
CREATE TRIGGER runs_parent_shape AFTER INSERT ON stored_schema.runs FOR EACH ROW WHEN ((new.parent_run_id IS NOT NULL)) EXECUTE FUNCTION stored_schema.check_parent();
CREATE TRIGGER runs_stay_ended AFTER UPDATE OF status ON stored_schema.runs FOR EACH ROW WHEN (((old.ended_at IS NOT NULL) AND (new.status <> old.status))) EXECUTE FUNCTION stored_schema.refuse('a run that has ended stays as it ended');
ALTER TABLE ONLY stored_schema.definition_links
    ADD CONSTRAINT definition_links_organization_id_id_fkey FOREIGN KEY (organization_id, id) REFERENCES stored_schema.definitions(organization_id, id);
ALTER TABLE ONLY stored_schema.definition_links
    ADD CONSTRAINT definition_links_organization_id_target_id_fkey FOREIGN KEY (organization_id, target_id) REFERENCES stored_schema.definitions(organization_id, id);
ALTER TABLE ONLY stored_schema.definitions
    ADD CONSTRAINT definitions_organization_id_fkey FOREIGN KEY (organization_id) REFERENCES stored_schema.organizations(id);
ALTER TABLE ONLY stored_schema.rulings
    ADD CONSTRAINT rulings_organization_id_run_id_fkey FOREIGN KEY (organization_id, run_id) REFERENCES stored_schema.runs(organization_id, id);
ALTER TABLE ONLY stored_schema.runs
    ADD CONSTRAINT runs_snapshot_fk FOREIGN KEY (organization_id, snapshot, definition_id, kind) REFERENCES stored_schema.snapshots(organization_id, digest, definition_id, kind);
ALTER TABLE ONLY stored_schema.snapshots
    ADD CONSTRAINT snapshots_organization_id_definition_id_kind_fkey FOREIGN KEY (organization_id, definition_id, kind) REFERENCES stored_schema.definitions(organization_id, id, kind);
ALTER TABLE ONLY stored_schema.tags
    ADD CONSTRAINT tags_organization_id_run_id_fkey FOREIGN KEY (organization_id, run_id) REFERENCES stored_schema.runs(organization_id, id);
ALTER TABLE ONLY stored_schema.usage
    ADD CONSTRAINT usage_organization_id_run_id_fkey FOREIGN KEY (organization_id, run_id) REFERENCES stored_schema.runs(organization_id, id);
ALTER TABLE ONLY stored_schema.waits
    ADD CONSTRAINT waits_organization_id_run_id_fkey FOREIGN KEY (organization_id, run_id) REFERENCES stored_schema.runs(organization_id, id);
