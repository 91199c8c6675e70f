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
    ON CONFLICT DO NOTHING RETURNING id)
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
BEGIN
    FOR i IN 1..cardinality(_id) LOOP
        PERFORM FROM "stored_schema".organizations WHERE id = _id[i] AND policy_epoch = _epoch[i];
        IF NOT FOUND THEN RETURN false; END IF;
    END LOOP;
    RETURN true;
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
CREATE TABLE stored_schema.relay (
    secret bytea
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
INSERT INTO stored_schema.balances VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 0, 10000000, '01a2e73a-fd51-747a-a25a-15e7bdec0305');
INSERT INTO stored_schema.balances VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 0, 10000000, '2030-01-01');
INSERT INTO stored_schema.chores VALUES ('01a2e73a-fa19-7331-89d6-21a2a3b8a904', '2030-01-01 13:00:00+00', '{"id":"01a2e73a-fa19-7331-89d6-21a2a3b8a904","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","due_at":"2030-01-01T13:00:00.000000Z","task":{"tick":"2030-01-01T13:00:00.000000Z"}}');
INSERT INTO stored_schema.chores VALUES ('e3d65026-7269-5b0a-8df7-eac441e85400', '2030-01-01 12:01:01+00', '{"id":"e3d65026-7269-5b0a-8df7-eac441e85400","organization_id":"a6e471c0-0000-8000-8000-706c6174666d","due_at":"2030-01-01T12:01:01.000000Z","task":{"share_room":"scarce"}}');
INSERT INTO stored_schema.definition_links VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-249c92403c6a', '01a2e73a-f9cf-75eb-8d7c-24a26b510d81');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-249ac29283c3', 'workflow', 'queued', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before queued"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after queued"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before queued"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after queued"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-249bee3202f6', 'workflow', 'admission', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before admission"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after admission"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before admission"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after admission"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-249c92403c6a', 'workflow', 'approval', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before approval"},"tool":"write","type":"tool"},{"action":"go on","id":"gate","summary":"Check it.","ttl_s":86400,"type":"approval"},{"id":"after","input":{"name":"after approval"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before approval"},"tool":"write","type":"tool"},{"action":"go on","id":"gate","summary":"Check it.","ttl_s":86400,"type":"approval"},{"id":"after","input":{"name":"after approval"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-249dd4ef735a', 'workflow', 'ruled', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before ruled"},"tool":"write","type":"tool"},{"id":"mail","input":{"name":"mail"},"tool":"send","type":"tool"},{"id":"after","input":{"name":"after ruled"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["send","write"],"required_scopes":["send","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before ruled"},"tool":"write","type":"tool"},{"id":"mail","input":{"name":"mail"},"tool":"send","type":"tool"},{"id":"after","input":{"name":"after ruled"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-249e0fe38e74', 'workflow', 'doubt', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before doubt"},"tool":"write","type":"tool"},{"id":"maybe","input":{"unknown":1},"tool":"write","type":"tool"},{"id":"after","input":{"name":"after doubt"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before doubt"},"tool":"write","type":"tool"},{"id":"maybe","input":{"unknown":1},"tool":"write","type":"tool"},{"id":"after","input":{"name":"after doubt"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-249fb076697b', 'workflow', 'event', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before event"},"tool":"write","type":"tool"},{"event_type":"reply","id":"reply","match":{"thread":7},"mode":"event","timeout_s":86400,"type":"wait"},{"id":"after","input":{"name":"after event"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before event"},"tool":"write","type":"tool"},{"event_type":"reply","id":"reply","match":{"thread":7},"mode":"event","timeout_s":86400,"type":"wait"},{"id":"after","input":{"name":"after event"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a04b81b5ce', 'workflow', 'delay', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before delay"},"tool":"write","type":"tool"},{"id":"pause","mode":"delay","timeout_s":3600,"type":"wait"},{"id":"after","input":{"name":"after delay"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before delay"},"tool":"write","type":"tool"},{"id":"pause","mode":"delay","timeout_s":3600,"type":"wait"},{"id":"after","input":{"name":"after delay"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a19bb1609f', 'workflow', 'retry', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before retry"},"tool":"write","type":"tool"},{"id":"flaky","input":{"transient":1},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after retry"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["read","write"],"required_scopes":["read","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before retry"},"tool":"write","type":"tool"},{"id":"flaky","input":{"transient":1},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after retry"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a26b510d81', 'workflow', 'children', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before children"},"tool":"write","type":"tool"},{"fanout_concurrency":2,"id":"each","input":{"$ref":"input.items"},"max_fanout":2,"type":"subworkflow","workflow":"01a2e73a-f9cf-75eb-8d7c-249c92403c6a"},{"id":"after","input":{"name":"after children"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before children"},"tool":"write","type":"tool"},{"fanout_concurrency":2,"id":"each","input":{"$ref":"input.items"},"max_fanout":2,"type":"subworkflow","workflow":"01a2e73a-f9cf-75eb-8d7c-249c92403c6a"},{"id":"after","input":{"name":"after children"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a3f2bec4ae', 'workflow', 'limited', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before limited"},"tool":"write","type":"tool"},{"id":"twice","steps":[{"id":"first","input":{"name":"first"},"tool":"scarce","type":"tool"},{"id":"second","input":{"name":"second"},"tool":"scarce","type":"tool"}],"type":"sequence"},{"id":"after","input":{"name":"after limited"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["scarce","write"],"required_scopes":["scarce","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before limited"},"tool":"write","type":"tool"},{"id":"twice","steps":[{"id":"first","input":{"name":"first"},"tool":"scarce","type":"tool"},{"id":"second","input":{"name":"second"},"tool":"scarce","type":"tool"}],"type":"sequence"},{"id":"after","input":{"name":"after limited"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a4fc040c6a', 'workflow', 'lost', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before lost"},"tool":"write","type":"tool"},{"id":"slow","input":{"hold":"for ever"},"tool":"put","type":"tool"},{"id":"after","input":{"name":"after lost"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["put","write"],"required_scopes":["put","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before lost"},"tool":"write","type":"tool"},{"id":"slow","input":{"hold":"for ever"},"tool":"put","type":"tool"},{"id":"after","input":{"name":"after lost"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a5f4b175ea', 'workflow', 'funds', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before funds"},"tool":"write","type":"tool"},{"branches":[{"id":"one","input":{"hold":"for ever"},"tool":"paid","type":"tool"},{"id":"two","input":{"hold":"for ever"},"tool":"paid","type":"tool"}],"id":"both","type":"parallel"},{"id":"after","input":{"name":"after funds"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["paid","write"],"required_scopes":["paid","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before funds"},"tool":"write","type":"tool"},{"branches":[{"id":"one","input":{"hold":"for ever"},"tool":"paid","type":"tool"},{"id":"two","input":{"hold":"for ever"},"tool":"paid","type":"tool"}],"id":"both","type":"parallel"},{"id":"after","input":{"name":"after funds"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a6cb561cd9', 'workflow', 'failed', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before failed"},"tool":"write","type":"tool"},{"id":"no","input":{"fail":"no"},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after failed"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["read","write"],"required_scopes":["read","write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before failed"},"tool":"write","type":"tool"},{"id":"no","input":{"fail":"no"},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after failed"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a79867a36b', 'workflow', 'nightly', NULL, false, 'active', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before nightly"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after nightly"},"tool":"write","type":"tool"}],"type":"sequence"}}', '{"budget_defaults":{"max_cost_cents":15,"max_run_duration_s":172800},"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"declared_scopes":["write"],"required_scopes":["write"],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before nightly"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after nightly"},"tool":"write","type":"tool"}],"type":"sequence"}}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.definitions VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-f9cf-75eb-8d7c-24a8276a9b84', 'agent', 'agent', NULL, false, 'active', '{"budget_defaults":{"max_run_duration_s":86400},"instructions":"Help.","model":{"model":"small","provider":"local"},"tool_ids":["write","send"]}', '{"budget_defaults":{"max_run_duration_s":86400},"instructions":"Help.","model":{"model":"small","provider":"local"},"tool_ids":["write","send"]}', '2030-01-01 12:00:00+00', NULL, NULL, false, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.event_shapes VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'stop', 'ed8e4db5a679cd289954e67b60e83c53fe27822792c429b39352f2e35ab66be4', '{"event_type":"stop","keys":["id"]}');
INSERT INTO stored_schema.event_shapes VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'reply', '928031ae574e9e063968fdffc8bbee396490897d63bc4a91cdc7f6ac5dc7100e', '{"event_type":"reply","keys":["thread"]}');
INSERT INTO stored_schema.held_calls VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc1d-779a-b7f2-fce2636a6e98', 2, 'scarce', '{"callee":"scarce","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fc1d-779a-b7f2-fce2636a6e98","place":2,"calls":1}');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fa36-75c0-b8b3-76c677d18d37', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fa36-75c0-b8b3-76c7cdf10403","kind":"admission","expires_at":"2030-01-02T12:00:00.000000Z"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fa85-7675-97a9-670b7d98702b","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before approval"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before approval"}}}}}]', '[{"wait_opened":{"site":"gate","id":"01a2e73a-fa99-76e7-baed-c893259de5d8","kind":"node","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-facd-74dd-a5b8-9580a08a192f","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before ruled"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before ruled"}}}}}]', '[{"wait_opened":{"site":"mail","id":"01a2e73a-fadf-77cb-9301-e0c3cdfef198","kind":"call","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{"name":"mail"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb0d-7713-bb11-9998a4d52941', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fb2b-74c7-9b80-f859018a6a90","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb0d-7713-bb11-9998a4d52941', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before doubt"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb0d-7713-bb11-9998a4d52941', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before doubt"}}}}}]', '[{"call_begun":{"site":"maybe","arguments":{"unknown":1}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb0d-7713-bb11-9998a4d52941', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"maybe","outcome":{"unknown":{"code":"tool_interrupted","message":"the line dropped","class":"platform","partial_reason":null,"node":null}}}}]', '[{"wait_opened":{"site":"maybe","id":"01a2e73a-fb47-7007-89d3-618543ec0201","kind":"unknown_effect","expires_at":"2030-01-03T12:00:00.000000Z","cut_short":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb5f-76d3-abdc-4f99039562fa', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fb71-7202-af46-06dba4eb70ce","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb5f-76d3-abdc-4f99039562fa', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before event"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb5f-76d3-abdc-4f99039562fa', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before event"}}}}}]', '[{"wait_opened":{"site":"reply","id":"01a2e73a-fb7e-7370-848b-d49eed2f2e67","kind":"event","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{"thread":7}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb8b-750d-9e8b-b575009140f9', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fb97-71e8-8853-0669e219870c","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb8b-750d-9e8b-b575009140f9', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before delay"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fb8b-750d-9e8b-b575009140f9', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before delay"}}}}}]', '[{"wait_opened":{"site":"pause","id":"01a2e73a-fba4-76ea-9f8f-6caab401dd9a","kind":"delay","expires_at":"2030-01-01T13:00:00.000000Z"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbb3-75d9-bd1b-98da29767216', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fbbb-7161-b434-7cea83670b22","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbb3-75d9-bd1b-98da29767216', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before retry"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbb3-75d9-bd1b-98da29767216', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before retry"}}}}}]', '[{"call_begun":{"site":"flaky","arguments":{"transient":1},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbb3-75d9-bd1b-98da29767216', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"flaky","outcome":{"transient":{"error":{"code":"tool_unavailable","message":"busy","class":"platform","partial_reason":null,"node":null}}}}}]', '[{"retry_scheduled":{"site":"flaky","at":"2030-01-01T12:00:00.511718Z"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fbeb-706a-8ac3-e24ef38444a8","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before children"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before children"}}}}}]', '[{"forked":{"site":"each","width":2}},{"child_started":{"site":"each/0","id":"01a2e73a-fbfb-70a9-b294-100d6a601147"}},{"child_started":{"site":"each/1","id":"01a2e73a-fbfb-70a9-b294-100ec2319aac"}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbfb-70a9-b294-100d6a601147', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fc02-71ab-8184-2db5d9d50070","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":1}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbfb-70a9-b294-100ec2319aac', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fc02-71ab-8184-2db6eca9d313","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":2}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbfb-70a9-b294-100d6a601147', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before approval"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbfb-70a9-b294-100ec2319aac', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before approval"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbfb-70a9-b294-100d6a601147', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before approval"}}}}}]', '[{"wait_opened":{"site":"gate","id":"01a2e73a-fc12-776c-abbb-8fedadb0eb1e","kind":"node","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fbfb-70a9-b294-100ec2319aac', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before approval"}}}}}]', '[{"wait_opened":{"site":"gate","id":"01a2e73a-fc12-776c-abbb-8feee7feabe4","kind":"node","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc1d-779a-b7f2-fce2636a6e98', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fc25-7563-9a04-207545787b38","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc1d-779a-b7f2-fce2636a6e98', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before limited"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc1d-779a-b7f2-fce2636a6e98', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before limited"}}}}}]', '[{"call_begun":{"site":"first","arguments":{"name":"first"},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc1d-779a-b7f2-fce2636a6e98', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"first","outcome":{"output":{"value":{"name":"first"}}}}}]', NULL);
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc62-724f-bfd8-548f151259c6', '2030-01-01 12:00:00+00', 0, NULL, '[{"call_begun":{"site":"turn-1","arguments":{"max_output_tokens":4096},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc62-724f-bfd8-548f151259c6', '2030-01-01 12:00:00+00', 1, '[{"call_settled":{"site":"turn-1","outcome":{"reply":{"calls":[{"id":"call-0","name":"write","arguments":"{\"name\":\"before agent\"}"}]}}}}]', '[{"call_begun":{"site":"turn-1/0","arguments":{"name":"before agent"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc62-724f-bfd8-548f151259c6', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"turn-1/0","outcome":{"output":{"value":{"name":"before agent"}}}}}]', '[{"call_begun":{"site":"turn-2","arguments":{"max_output_tokens":4096},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fc62-724f-bfd8-548f151259c6', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"turn-2","outcome":{"reply":{"calls":[{"id":"call-0","name":"send","arguments":"{}"}]}}}}]', '[{"wait_opened":{"site":"turn-2/0","id":"01a2e73a-fc74-7724-b02a-3532eedc8847","kind":"call","expires_at":"2030-01-02T12:00:00.000000Z","arguments":{}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fd51-747a-a25a-15e7bdec0305', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fd5f-718f-8cd9-bd28f2fbf926","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fd51-747a-a25a-15e7bdec0305', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before funds"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fd51-747a-a25a-15e7bdec0305', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before funds"}}}}}]', '[{"forked":{"site":"both","width":2}},{"call_begun":{"site":"one","arguments":{"hold":"for ever"},"repeatable":true,"reserved":10}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fcd4-7560-82d1-9660104678cc', '2030-01-01 12:00:00+00', 3, '[{"call_settled":{"site":"no","outcome":{"error":{"code":"no","message":"no","class":"business","partial_reason":null,"node":null}}}}]', NULL);
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fcd4-7560-82d1-9660104678cc', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fce9-71e9-8662-f63afcf11832","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fcd4-7560-82d1-9660104678cc', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before failed"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fcd4-7560-82d1-9660104678cc', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before failed"}}}}}]', '[{"call_begun":{"site":"no","arguments":{"fail":"no"},"repeatable":true}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fd26-735f-9e4f-19cdd0d89e2c', '2030-01-01 12:00:00+00', 0, NULL, '[{"wait_opened":{"site":"","id":"01a2e73a-fd31-7269-86d5-cc36e589f663","kind":"cancel_on","expires_at":"2030-01-31T12:00:00.000000Z","arguments":{"id":0}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fd26-735f-9e4f-19cdd0d89e2c', '2030-01-01 12:00:00+00', 1, NULL, '[{"call_begun":{"site":"before","arguments":{"name":"before lost"}}}]');
INSERT INTO stored_schema.journal VALUES ('01a2e73a-fd26-735f-9e4f-19cdd0d89e2c', '2030-01-01 12:00:00+00', 2, '[{"call_settled":{"site":"before","outcome":{"output":{"value":{"name":"before lost"}}}}}]', '[{"call_begun":{"site":"slow","arguments":{"hold":"for ever"},"repeatable":true}}]');
INSERT INTO stored_schema.migrations VALUES (1, '2027-01-05 19:02:11.438875+00');
INSERT INTO stored_schema.organizations VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 3, 2, '{"rules":[{"action":"send","effect":"require_approval"},{"action":"run.start","definition":"01a2e73a-f9cf-75eb-8d7c-249bee3202f6","effect":"require_approval"}]}', '{"interactive":null,"batch":null}', '[{"id":"01a2e73a-fa19-7331-89d6-21a2a3b8a904","config":{"cron":"0 13 * * *","definition":"01a2e73a-f9cf-75eb-8d7c-24a79867a36b","input":{"id":0},"name":"nightly"},"scopes":["*"]}]', '[]');
INSERT INTO stored_schema.relay VALUES ('\xc71e4f7468af7b873502ffe468f7556a0ec3a942f87662394984a60ee140fe9b');
INSERT INTO stored_schema.rulings VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fadf-77cb-9301-e0c22b9983d9', '01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '{"id":"01a2e73a-fadf-77cb-9301-e0c22b9983d9","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fab8-7615-b82b-c19d9fdbb5c6","action":"send","effect":"require_approval","rule":"rules[0]","at":"2030-01-01T12:00:00.000000Z"}');
INSERT INTO stored_schema.rulings VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc74-7724-b02a-3531565ef5ad', '01a2e73a-fc62-724f-bfd8-548f151259c6', '{"id":"01a2e73a-fc74-7724-b02a-3531565ef5ad","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fc62-724f-bfd8-548f151259c6","action":"send","effect":"require_approval","rule":"rules[0]","at":"2030-01-01T12:00:00.000000Z"}');
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fa36-75c0-b8b3-76c677d18d37', '01a2e73a-fa36-75c0-b8b3-76c677d18d37', NULL, NULL, NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', NULL, NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2e73a-fa36-75c0-b8b3-76c7cdf10403', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249bee3202f6', 'admission', 'workflow', '6a55b675ce10c3de11aef378544b7f6d0f214ec11dc0a5b12e7683393f27e580', '7177143924ad77d7022ba2922e734a228f68426b05a0376391bc1a330cf6f2f6', 'api', NULL, '{}', NULL, NULL, '{"effect":"require_approval","rule":"rules[1]"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', NULL, '01a2e73a-fa8c-73f0-9b46-2453e40e375c', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2e73a-fa99-76e7-baed-c893259de5d8', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249c92403c6a', 'approval', 'workflow', '24e9e4ee2a70eef0c99c413f1a6ac85483130c49f380c4b1b6e21732e5cb1836', '2076f574fa49e46813992d9e45a855d6b5e90d3e964a9358ea983df8d38edb33', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', NULL, '01a2e73a-fad5-75af-ba65-f904f4f10642', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2e73a-fadf-77cb-9301-e0c3cdfef198', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249dd4ef735a', 'ruled', 'workflow', '2c4b7efa7e434c0b3014bc55650762a85b7c00b50ac6248eb6b394349e2aa54c', 'cfef713b45f80e5aec29f97a82e6ddd67b960d59a58f8e4a86c35f04d8f231e5', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["send","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb0d-7713-bb11-9998a4d52941', '01a2e73a-fb0d-7713-bb11-9998a4d52941', NULL, '01a2e73a-fb30-7105-8938-470b2f979ee9', NULL, '2030-01-03 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2e73a-fb47-7007-89d3-618543ec0201', '2030-01-03 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249e0fe38e74', 'doubt', 'workflow', '5738df566bc6923d27afeff3087c8046bd6a5e0bb7fb0991c353efafef115cc4', '42bff6456601e5c6de65c17051dc64163752c97fd32e938f38bb14639aa71ac2', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb5f-76d3-abdc-4f99039562fa', '01a2e73a-fb5f-76d3-abdc-4f99039562fa', NULL, '01a2e73a-fb77-71db-9dd9-fc6f1abc1a05', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'event', '01a2e73a-fb7e-7370-848b-d49eed2f2e67', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249fb076697b', 'event', 'workflow', '7655dea861df223e7b97efe223de677badc795aaeaf860b3fc2eee72f6b8d693', 'a3d36f507591b54e340625ea381cc3517c9a9f7d3e26ada2c74e5d23ced0e5b1', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb8b-750d-9e8b-b575009140f9', '01a2e73a-fb8b-750d-9e8b-b575009140f9', NULL, '01a2e73a-fb9c-710a-9207-0d128ee55c64', NULL, '2030-01-01 13:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'delay', '01a2e73a-fba4-76ea-9f8f-6caab401dd9a', '2030-01-01 13:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a04b81b5ce', 'delay', 'workflow', '66a387c3c91fa64de777299c2981825abe469ad595765ab097aa629d3fdc0fcc', '2639ec46754724795b5142b5956ebef2d10bd6554024c34f08fe25b905edfc73', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fbb3-75d9-bd1b-98da29767216', '01a2e73a-fbb3-75d9-bd1b-98da29767216', NULL, '01a2e73a-fbc1-75a0-b76d-a089a8d428e6', NULL, '2030-01-01 12:00:00.511718+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a19bb1609f', 'retry', 'workflow', '0cd9b5762ca5975f6545f7e081a4f431e95c814ffeb51a5bff30d5235ee655cd', '34f11517ba59f7b919782c51955369ace43d451f68e32028b5e47516b011c743', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["read","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', NULL, '01a2e73a-fbf0-7290-adb3-3191ce8bde6b', NULL, '2030-01-03 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a26b510d81', 'children', 'workflow', '1a93ad97f9dc81858a75fb112330ff018308e67d18bdda6d7f66928848c73a44', '18ff1585ec74718e206e86256dd655476a24e9b43da86349d1279b9ad5458b3f', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fbfb-70a9-b294-100d6a601147', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '01a2e73a-fc07-7565-8604-eb326af4bbe3', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'batch', 'waiting', NULL, 'approval', '01a2e73a-fc12-776c-abbb-8fedadb0eb1e', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249c92403c6a', 'approval', 'workflow', '24e9e4ee2a70eef0c99c413f1a6ac85483130c49f380c4b1b6e21732e5cb1836', '7c7329deb33baa9016e4a66348010f277de0881ee88bb857f93a361c9f90007d', 'workflow_step', NULL, '{}', NULL, '{"runs":["01a2e73a-fbe0-74c1-b2f3-0db72cd940bf"],"definitions":["01a2e73a-f9cf-75eb-8d7c-24a26b510d81"],"node":"each/0","max_cost_cents":15,"since":"2030-01-01T12:00:00.000000Z"}', '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":1}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc62-724f-bfd8-548f151259c6', '01a2e73a-fc62-724f-bfd8-548f151259c6', NULL, '01a2e73a-fc65-731f-bea6-9750681b36ad', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'waiting', NULL, 'approval', '01a2e73a-fc74-7724-b02a-3532eedc8847', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a8276a9b84', 'agent', 'agent', 'c248ac2d31b62e88b7914695d56f812f92bc30a446c5f7a40830bee1182a0256', '4d35be516cb8efe76a5fab26262c13b0cf6262ad0418d59d573ccd2b686ba3bd', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["send","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc8c-756f-8b69-3b486e78884d', '01a2e73a-fc8c-756f-8b69-3b486e78884d', NULL, '01a2e73a-fca6-7651-ba9e-881b6f70b0b4', NULL, NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', 0, 0, 0, 'interactive', 'failed', NULL, NULL, NULL, NULL, 0, false, 'purged', NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a6cb561cd9', 'failed', 'workflow', NULL, 'a9909ee738dd42a14475e7d7b797cdbc1b4a3bfb88456678cdef913e9058a95d', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["read","write"]}', 'null', NULL, '{"code":"purged","message":"","class":"business","partial_reason":null,"node":"no"}', NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fbfb-70a9-b294-100ec2319aac', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '01a2e73a-fc07-7565-8604-eb326af4bbe3', NULL, '2030-01-02 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'batch', 'waiting', NULL, 'approval', '01a2e73a-fc12-776c-abbb-8feee7feabe4', '2030-01-02 12:00:00+00', 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249c92403c6a', 'approval', 'workflow', '24e9e4ee2a70eef0c99c413f1a6ac85483130c49f380c4b1b6e21732e5cb1836', 'bcf859f194eac78d2df4408e060e11f1fc00e0c129ee9903cbfb61ddc6bcff16', 'workflow_step', NULL, '{}', NULL, '{"runs":["01a2e73a-fbe0-74c1-b2f3-0db72cd940bf"],"definitions":["01a2e73a-f9cf-75eb-8d7c-24a26b510d81"],"node":"each/1","max_cost_cents":15,"since":"2030-01-01T12:00:00.000000Z"}', '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":2}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc1d-779a-b7f2-fce2636a6e98', '01a2e73a-fc1d-779a-b7f2-fce2636a6e98', NULL, '01a2e73a-fc29-70dc-949d-33d3a0972b00', NULL, '2030-01-01 12:00:30+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a3f2bec4ae', 'limited', 'workflow', 'a68e006555997403df4cd8c02a2ad384f1de54b93e5bcb8443bdeeb86cb0326d', '7b9e946330ae4c2a53d075e44625f22fe60615a8ed8b370036474c9ccf0c94f9', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["scarce","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fcd4-7560-82d1-9660104678cc', '01a2e73a-fcd4-7560-82d1-9660104678cc', NULL, '01a2e73a-fcee-73a3-81d8-853fbee7ec1c', NULL, NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', 0, 0, 0, 'interactive', 'failed', NULL, NULL, NULL, NULL, 0, false, 'no', NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a6cb561cd9', 'failed', 'workflow', '4362bf4f49d86398de218a15cd3a0f2ce713e4af637579f606a8e8590470fe4f', '82e61cd327f911a65bae5b8a933e436a66ff1e59cf4a94e0d917ed9ac1303184', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["read","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, '{"code":"no","message":"no","class":"business","partial_reason":null,"node":"no"}', NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fd26-735f-9e4f-19cdd0d89e2c', '01a2e73a-fd26-735f-9e4f-19cdd0d89e2c', NULL, '01a2e73a-fd43-77de-aeff-e26541d57e23', '2030-01-01 12:00:15+00', NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a4fc040c6a', 'lost', 'workflow', '899287ab1b7b296e6c38bee2fea712d16f8173ae135a9eccc656677d1812a29d', '59a4d0345c9f581624b2e3cb498af74118a173d4bc5e4c898ccdec9634092e0a', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["put","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fd51-747a-a25a-15e7bdec0305', '01a2e73a-fd51-747a-a25a-15e7bdec0305', NULL, '01a2e73a-fd68-735d-ba48-4b4cdedecf38', '2030-01-01 12:00:15+00', NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, 0, 0, 0, 'interactive', 'running', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-24a5f4b175ea', 'funds', 'workflow', '001f83a7d2e6c453a5c05c7c485e0cf48939c1f3925c7add13f21d2e3750c57d', 'b79b1d7d3a68ceab7c3161e1a6b7bed26cc0db4393ed9b036c88dbdba4e720ee', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["paid","write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.runs VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fda7-7597-80da-77ea85d79ba8', '01a2e73a-fda7-7597-80da-77ea85d79ba8', NULL, NULL, NULL, '2030-01-01 12:00:00+00', '2030-01-01 12:00:00+00', NULL, NULL, 0, 0, 0, 'interactive', 'queued', NULL, NULL, NULL, NULL, 0, false, NULL, NULL, 0, '01a2e73a-f9cf-75eb-8d7c-249ac29283c3', 'queued', 'workflow', 'efe26c478d3a6aa9dcc646114050235e6a60707637ed7b29aeaaec4692de2840', 'ca2c7ccbea1d771819d187c9b4ea88daac03e67d3b782a9d599a29c1492e0cbf', 'api', NULL, '{}', NULL, NULL, '{"effect":"allow","rule":"grant"}', '{"kind":"user","id":"admin","scopes":["write"]}', '{"id":0,"items":[{"id":1},{"id":2}]}', NULL, NULL, NULL);
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '6a55b675ce10c3de11aef378544b7f6d0f214ec11dc0a5b12e7683393f27e580', '01a2e73a-f9cf-75eb-8d7c-249bee3202f6', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before admission"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after admission"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-249bee3202f6","name":"admission","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '2c4b7efa7e434c0b3014bc55650762a85b7c00b50ac6248eb6b394349e2aa54c', '01a2e73a-f9cf-75eb-8d7c-249dd4ef735a', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before ruled"},"tool":"write","type":"tool"},{"id":"mail","input":{"name":"mail"},"tool":"send","type":"tool"},{"id":"after","input":{"name":"after ruled"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["send","write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-249dd4ef735a","name":"ruled","required_scopes":["send","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '5738df566bc6923d27afeff3087c8046bd6a5e0bb7fb0991c353efafef115cc4', '01a2e73a-f9cf-75eb-8d7c-249e0fe38e74', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before doubt"},"tool":"write","type":"tool"},{"id":"maybe","input":{"unknown":1},"tool":"write","type":"tool"},{"id":"after","input":{"name":"after doubt"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-249e0fe38e74","name":"doubt","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '7655dea861df223e7b97efe223de677badc795aaeaf860b3fc2eee72f6b8d693', '01a2e73a-f9cf-75eb-8d7c-249fb076697b', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before event"},"tool":"write","type":"tool"},{"event_type":"reply","id":"reply","match":{"thread":7},"mode":"event","timeout_s":86400,"type":"wait"},{"id":"after","input":{"name":"after event"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-249fb076697b","name":"event","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '66a387c3c91fa64de777299c2981825abe469ad595765ab097aa629d3fdc0fcc', '01a2e73a-f9cf-75eb-8d7c-24a04b81b5ce', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before delay"},"tool":"write","type":"tool"},{"id":"pause","mode":"delay","timeout_s":3600,"type":"wait"},{"id":"after","input":{"name":"after delay"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a04b81b5ce","name":"delay","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '0cd9b5762ca5975f6545f7e081a4f431e95c814ffeb51a5bff30d5235ee655cd', '01a2e73a-f9cf-75eb-8d7c-24a19bb1609f', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before retry"},"tool":"write","type":"tool"},{"id":"flaky","input":{"transient":1},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after retry"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["read","write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a19bb1609f","name":"retry","required_scopes":["read","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '1a93ad97f9dc81858a75fb112330ff018308e67d18bdda6d7f66928848c73a44', '01a2e73a-f9cf-75eb-8d7c-24a26b510d81', 'workflow', '{"body":{"workflow":{"children":{"01a2e73a-f9cf-75eb-8d7c-249c92403c6a":"24e9e4ee2a70eef0c99c413f1a6ac85483130c49f380c4b1b6e21732e5cb1836"},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before children"},"tool":"write","type":"tool"},{"fanout_concurrency":2,"id":"each","input":{"$ref":"input.items"},"max_fanout":2,"type":"subworkflow","workflow":"01a2e73a-f9cf-75eb-8d7c-249c92403c6a"},{"id":"after","input":{"name":"after children"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a26b510d81","name":"children","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '24e9e4ee2a70eef0c99c413f1a6ac85483130c49f380c4b1b6e21732e5cb1836', '01a2e73a-f9cf-75eb-8d7c-249c92403c6a', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before approval"},"tool":"write","type":"tool"},{"action":"go on","id":"gate","summary":"Check it.","ttl_s":86400,"type":"approval"},{"id":"after","input":{"name":"after approval"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-249c92403c6a","name":"approval","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'a68e006555997403df4cd8c02a2ad384f1de54b93e5bcb8443bdeeb86cb0326d', '01a2e73a-f9cf-75eb-8d7c-24a3f2bec4ae', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before limited"},"tool":"write","type":"tool"},{"id":"twice","steps":[{"id":"first","input":{"name":"first"},"tool":"scarce","type":"tool"},{"id":"second","input":{"name":"second"},"tool":"scarce","type":"tool"}],"type":"sequence"},{"id":"after","input":{"name":"after limited"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["scarce","write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a3f2bec4ae","name":"limited","required_scopes":["scarce","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'c248ac2d31b62e88b7914695d56f812f92bc30a446c5f7a40830bee1182a0256', '01a2e73a-f9cf-75eb-8d7c-24a8276a9b84', 'agent', '{"body":{"agent":{"context_policy":{"max_bytes":32768,"refresh_on_resume":false,"sources":[]},"instructions":"Help.","model":{"max_output_tokens":4096,"model":"small","provider":"local","temperature":null},"output_schema":null,"tools":[{"description":"","input_schema":{"type":"object"},"name":"write","side_effects":"write"},{"description":"","input_schema":{"type":"object"},"name":"send","side_effects":"send"}]}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":100,"max_run_duration_s":86400,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["send","write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a8276a9b84","name":"agent","required_scopes":[]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '4362bf4f49d86398de218a15cd3a0f2ce713e4af637579f606a8e8590470fe4f', '01a2e73a-f9cf-75eb-8d7c-24a6cb561cd9', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before failed"},"tool":"write","type":"tool"},{"id":"no","input":{"fail":"no"},"tool":"read","type":"tool"},{"id":"after","input":{"name":"after failed"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["read","write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a6cb561cd9","name":"failed","required_scopes":["read","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '899287ab1b7b296e6c38bee2fea712d16f8173ae135a9eccc656677d1812a29d', '01a2e73a-f9cf-75eb-8d7c-24a4fc040c6a', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before lost"},"tool":"write","type":"tool"},{"id":"slow","input":{"hold":"for ever"},"tool":"put","type":"tool"},{"id":"after","input":{"name":"after lost"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["put","write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a4fc040c6a","name":"lost","required_scopes":["put","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '001f83a7d2e6c453a5c05c7c485e0cf48939c1f3925c7add13f21d2e3750c57d', '01a2e73a-f9cf-75eb-8d7c-24a5f4b175ea', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before funds"},"tool":"write","type":"tool"},{"branches":[{"id":"one","input":{"hold":"for ever"},"tool":"paid","type":"tool"},{"id":"two","input":{"hold":"for ever"},"tool":"paid","type":"tool"}],"id":"both","type":"parallel"},{"id":"after","input":{"name":"after funds"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["paid","write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-24a5f4b175ea","name":"funds","required_scopes":["paid","write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.snapshots VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', 'efe26c478d3a6aa9dcc646114050235e6a60707637ed7b29aeaaec4692de2840', '01a2e73a-f9cf-75eb-8d7c-249ac29283c3', 'workflow', '{"body":{"workflow":{"children":{},"config":{"cancel_on":[{"event_type":"stop","match":{"id":{"$ref":"input.id"}}}],"root":{"id":"all","steps":[{"id":"before","input":{"name":"before queued"},"tool":"write","type":"tool"},{"id":"nothing","steps":[],"type":"sequence"},{"id":"after","input":{"name":"after queued"},"tool":"write","type":"tool"}],"type":"sequence"}}}},"capability":null,"ceilings":{"max_agent_turns":20,"max_cost_cents":15,"max_run_duration_s":172800,"max_segments":20,"max_tool_calls":1000},"declared_scopes":["write"],"definition_id":"01a2e73a-f9cf-75eb-8d7c-249ac29283c3","name":"queued","required_scopes":["write"]}', '2030-01-01 12:00:00+00');
INSERT INTO stored_schema.throttles VALUES ('scarce', '{"limit":{"max_concurrency":null,"max_per_minute":1},"shares":[],"starts":{"2030-01-01T12:01:01.000000Z":1},"served":1,"tails":{"6385d1ba-6943-5b2b-9642-ee1cdc51077d":2}}');
INSERT INTO stored_schema.tokens VALUES ('2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b', '6385d1ba-6943-5b2b-9642-ee1cdc51077d', '00000000-0000-0000-0000-000000000000', '{"id":"00000000-0000-0000-0000-000000000000","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","identity":{"kind":"user","id":"admin"},"scopes":["*"],"created_at":"2030-01-01T12:00:00.000000Z"}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fa36-75c0-b8b3-76c7cdf10403', '01a2e73a-fa36-75c0-b8b3-76c677d18d37', '01a2e73a-fa36-75c0-b8b3-76c677d18d37', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2e73a-fa36-75c0-b8b3-76c7cdf10403","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fa36-75c0-b8b3-76c677d18d37","root_run_id":"01a2e73a-fa36-75c0-b8b3-76c677d18d37","definition_name":"admission","node":null,"kind":"admission","rule":"rules[1]","input":{"id":0,"items":[{"id":1},{"id":2}]},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fa85-7675-97a9-670b7d98702b', '01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fa85-7675-97a9-670b7d98702b","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fa6d-717e-91a2-0e8b4478c3d7","root_run_id":"01a2e73a-fa6d-717e-91a2-0e8b4478c3d7","definition_name":"approval","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fa99-76e7-baed-c893259de5d8', '01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '01a2e73a-fa6d-717e-91a2-0e8b4478c3d7', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2e73a-fa99-76e7-baed-c893259de5d8","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fa6d-717e-91a2-0e8b4478c3d7","root_run_id":"01a2e73a-fa6d-717e-91a2-0e8b4478c3d7","definition_name":"approval","node":"gate","kind":"node","action":"go on","summary":"Check it.","input":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-facd-74dd-a5b8-9580a08a192f', '01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-facd-74dd-a5b8-9580a08a192f","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fab8-7615-b82b-c19d9fdbb5c6","root_run_id":"01a2e73a-fab8-7615-b82b-c19d9fdbb5c6","definition_name":"ruled","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fadf-77cb-9301-e0c3cdfef198', '01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '01a2e73a-fab8-7615-b82b-c19d9fdbb5c6', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2e73a-fadf-77cb-9301-e0c3cdfef198","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fab8-7615-b82b-c19d9fdbb5c6","root_run_id":"01a2e73a-fab8-7615-b82b-c19d9fdbb5c6","definition_name":"ruled","node":"mail","kind":"call","rule":"rules[0]","tool":"send","arguments":{"name":"mail"},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb2b-74c7-9b80-f859018a6a90', '01a2e73a-fb0d-7713-bb11-9998a4d52941', '01a2e73a-fb0d-7713-bb11-9998a4d52941', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fb2b-74c7-9b80-f859018a6a90","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fb0d-7713-bb11-9998a4d52941","root_run_id":"01a2e73a-fb0d-7713-bb11-9998a4d52941","definition_name":"doubt","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb47-7007-89d3-618543ec0201', '01a2e73a-fb0d-7713-bb11-9998a4d52941', '01a2e73a-fb0d-7713-bb11-9998a4d52941', '2030-01-03 12:00:00+00', true, NULL, '{"id":"01a2e73a-fb47-7007-89d3-618543ec0201","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fb0d-7713-bb11-9998a4d52941","root_run_id":"01a2e73a-fb0d-7713-bb11-9998a4d52941","definition_name":"doubt","node":"maybe","kind":"unknown_effect","tool":"write","arguments":{"unknown":1},"idempotency_key":"b163d09b-e4fd-58e6-816c-c2452b16da2c","cause":"the line dropped","max_output_bytes":32768,"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-03T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb71-7202-af46-06dba4eb70ce', '01a2e73a-fb5f-76d3-abdc-4f99039562fa', '01a2e73a-fb5f-76d3-abdc-4f99039562fa', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fb71-7202-af46-06dba4eb70ce","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fb5f-76d3-abdc-4f99039562fa","root_run_id":"01a2e73a-fb5f-76d3-abdc-4f99039562fa","definition_name":"event","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb7e-7370-848b-d49eed2f2e67', '01a2e73a-fb5f-76d3-abdc-4f99039562fa', '01a2e73a-fb5f-76d3-abdc-4f99039562fa', '2030-01-02 12:00:00+00', true, '57dbbb60ce52dd4f17fe05f600bd02bd8811f74d52ff65aed994612a574f15d4', '{"id":"01a2e73a-fb7e-7370-848b-d49eed2f2e67","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fb5f-76d3-abdc-4f99039562fa","root_run_id":"01a2e73a-fb5f-76d3-abdc-4f99039562fa","definition_name":"event","node":"reply","kind":"event","event_type":"reply","topic":"57dbbb60ce52dd4f17fe05f600bd02bd8811f74d52ff65aed994612a574f15d4","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fb97-71e8-8853-0669e219870c', '01a2e73a-fb8b-750d-9e8b-b575009140f9', '01a2e73a-fb8b-750d-9e8b-b575009140f9', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fb97-71e8-8853-0669e219870c","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fb8b-750d-9e8b-b575009140f9","root_run_id":"01a2e73a-fb8b-750d-9e8b-b575009140f9","definition_name":"delay","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fbbb-7161-b434-7cea83670b22', '01a2e73a-fbb3-75d9-bd1b-98da29767216', '01a2e73a-fbb3-75d9-bd1b-98da29767216', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fbbb-7161-b434-7cea83670b22","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fbb3-75d9-bd1b-98da29767216","root_run_id":"01a2e73a-fbb3-75d9-bd1b-98da29767216","definition_name":"retry","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fbeb-706a-8ac3-e24ef38444a8', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fbeb-706a-8ac3-e24ef38444a8","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fbe0-74c1-b2f3-0db72cd940bf","root_run_id":"01a2e73a-fbe0-74c1-b2f3-0db72cd940bf","definition_name":"children","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc02-71ab-8184-2db5d9d50070', '01a2e73a-fbfb-70a9-b294-100d6a601147', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-31 12:00:00+00', true, '9ca9df2de80bdcb71f1c20a5ea8bfb3db816d566ab56b68d8852b5bed13155fa', '{"id":"01a2e73a-fc02-71ab-8184-2db5d9d50070","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fbfb-70a9-b294-100d6a601147","root_run_id":"01a2e73a-fbe0-74c1-b2f3-0db72cd940bf","definition_name":"approval","node":null,"kind":"event","event_type":"stop","topic":"9ca9df2de80bdcb71f1c20a5ea8bfb3db816d566ab56b68d8852b5bed13155fa","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc02-71ab-8184-2db6eca9d313', '01a2e73a-fbfb-70a9-b294-100ec2319aac', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-31 12:00:00+00', true, '42a7e379e2706bfa696d7d1b0baa90047f191e9a7394d4a8bbd7eb6faf1cd9ff', '{"id":"01a2e73a-fc02-71ab-8184-2db6eca9d313","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fbfb-70a9-b294-100ec2319aac","root_run_id":"01a2e73a-fbe0-74c1-b2f3-0db72cd940bf","definition_name":"approval","node":null,"kind":"event","event_type":"stop","topic":"42a7e379e2706bfa696d7d1b0baa90047f191e9a7394d4a8bbd7eb6faf1cd9ff","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc12-776c-abbb-8fedadb0eb1e', '01a2e73a-fbfb-70a9-b294-100d6a601147', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2e73a-fc12-776c-abbb-8fedadb0eb1e","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fbfb-70a9-b294-100d6a601147","root_run_id":"01a2e73a-fbe0-74c1-b2f3-0db72cd940bf","definition_name":"approval","node":"gate","kind":"node","action":"go on","summary":"Check it.","input":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc12-776c-abbb-8feee7feabe4', '01a2e73a-fbfb-70a9-b294-100ec2319aac', '01a2e73a-fbe0-74c1-b2f3-0db72cd940bf', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2e73a-fc12-776c-abbb-8feee7feabe4","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fbfb-70a9-b294-100ec2319aac","root_run_id":"01a2e73a-fbe0-74c1-b2f3-0db72cd940bf","definition_name":"approval","node":"gate","kind":"node","action":"go on","summary":"Check it.","input":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc25-7563-9a04-207545787b38', '01a2e73a-fc1d-779a-b7f2-fce2636a6e98', '01a2e73a-fc1d-779a-b7f2-fce2636a6e98', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fc25-7563-9a04-207545787b38","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fc1d-779a-b7f2-fce2636a6e98","root_run_id":"01a2e73a-fc1d-779a-b7f2-fce2636a6e98","definition_name":"limited","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fc74-7724-b02a-3532eedc8847', '01a2e73a-fc62-724f-bfd8-548f151259c6', '01a2e73a-fc62-724f-bfd8-548f151259c6', '2030-01-02 12:00:00+00', true, NULL, '{"id":"01a2e73a-fc74-7724-b02a-3532eedc8847","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fc62-724f-bfd8-548f151259c6","root_run_id":"01a2e73a-fc62-724f-bfd8-548f151259c6","definition_name":"agent","node":"turn-2/0","kind":"call","rule":"rules[0]","tool":"send","arguments":{},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-02T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fd5f-718f-8cd9-bd28f2fbf926', '01a2e73a-fd51-747a-a25a-15e7bdec0305', '01a2e73a-fd51-747a-a25a-15e7bdec0305', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fd5f-718f-8cd9-bd28f2fbf926","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fd51-747a-a25a-15e7bdec0305","root_run_id":"01a2e73a-fd51-747a-a25a-15e7bdec0305","definition_name":"funds","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '4f6a0a79-538d-5626-a6d4-36a92a7bc5b2', '01a2e73a-fd51-747a-a25a-15e7bdec0305', '01a2e73a-fd51-747a-a25a-15e7bdec0305', '2030-01-03 12:00:00+00', true, '0000000000000000000000000000000000000000000000000000000000000000', '{"id":"4f6a0a79-538d-5626-a6d4-36a92a7bc5b2","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fd51-747a-a25a-15e7bdec0305","root_run_id":"01a2e73a-fd51-747a-a25a-15e7bdec0305","definition_name":"funds","node":null,"kind":"funds","amount":10,"budget":{"tree":15,"day":null},"created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-03T12:00:00.000000Z","closed":null}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fce9-71e9-8662-f63afcf11832', '01a2e73a-fcd4-7560-82d1-9660104678cc', '01a2e73a-fcd4-7560-82d1-9660104678cc', '2030-01-31 12:00:00+00', false, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fce9-71e9-8662-f63afcf11832","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fcd4-7560-82d1-9660104678cc","root_run_id":"01a2e73a-fcd4-7560-82d1-9660104678cc","definition_name":"failed","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":{"verdict":"cancelled","by":null,"comment":null,"at":"2030-01-01T12:00:00.000000Z"}}');
INSERT INTO stored_schema.waits VALUES ('6385d1ba-6943-5b2b-9642-ee1cdc51077d', '01a2e73a-fd31-7269-86d5-cc36e589f663', '01a2e73a-fd26-735f-9e4f-19cdd0d89e2c', '01a2e73a-fd26-735f-9e4f-19cdd0d89e2c', '2030-01-31 12:00:00+00', true, '0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5', '{"id":"01a2e73a-fd31-7269-86d5-cc36e589f663","organization_id":"6385d1ba-6943-5b2b-9642-ee1cdc51077d","run_id":"01a2e73a-fd26-735f-9e4f-19cdd0d89e2c","root_run_id":"01a2e73a-fd26-735f-9e4f-19cdd0d89e2c","definition_name":"lost","node":null,"kind":"event","event_type":"stop","topic":"0d7aedc66a132ef088d6ece4bdf4d0a46c86f20211e43e3bf22d2b55d7b4d6e5","created_at":"2030-01-01T12:00:00.000000Z","expires_at":"2030-01-31T12:00:00.000000Z","closed":null}');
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
CREATE INDEX runs_by_status ON stored_schema.runs USING btree (organization_id, status, id) WHERE ((leased_until IS NULL) AND (snapshot IS NOT NULL));
CREATE INDEX runs_by_tree ON stored_schema.runs USING btree (root_run_id, id) WHERE (parent_run_id IS NOT NULL);
CREATE INDEX runs_leased ON stored_schema.runs USING btree (uuid_hash(id)) WHERE (leased_until IS NOT NULL);
CREATE UNIQUE INDEX runs_start_key ON stored_schema.runs USING btree (idempotency_key, organization_id) WHERE (idempotency_key <> ''::text);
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
