-- The steps of a write, which the store chains into one statement. Each answers whether to go on.
-- Rows arrive as one array for each column, and subscripts cost less to set up than `unnest` does.

-- Settings for the length of one of the store's own transactions, so none rests on the connection.
-- It answers whether each statement will see what the locks before it waited for.
CREATE FUNCTION agentic.tune() RETURNS boolean LANGUAGE plpgsql AS $$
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

CREATE FUNCTION agentic.take_locks(_name text[], _shared boolean[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    taken text;
BEGIN
    FOR i IN 1..cardinality(_name) LOOP
        taken := CASE WHEN _shared[i] THEN pg_advisory_xact_lock_shared(hashtextextended('agentic.' || _name[i], 0))
                      ELSE pg_advisory_xact_lock(hashtextextended('agentic.' || _name[i], 0)) END;
    END LOOP;
    RETURN true;
END $$;

-- The checks of a guess. Each is a statement of its own, so it sees all that the locks before it waited for.

-- A row's version is the transaction that wrote it.
CREATE FUNCTION agentic.same_runs(_organization_id uuid[], _id uuid[], _version integer[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM generate_subscripts(_id, 1) AS i WHERE NOT EXISTS (
        SELECT FROM agentic.runs WHERE organization_id = _organization_id[i] AND id = _id[i] AND xmin = _version[i] FOR NO KEY UPDATE);
    RETURN NOT FOUND;
END $$;

CREATE FUNCTION agentic.near_now(_at timestamptz, _micros bigint) RETURNS boolean LANGUAGE sql AS $$
    SELECT abs(date_part('epoch', clock_timestamp() - _at)) * 1000000 < _micros
$$;

CREATE FUNCTION agentic.same_policies(_id uuid[], _epoch bigint[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    same integer;
BEGIN
    PERFORM FROM agentic.organizations WHERE id = ANY (_id) AND policy_epoch = _epoch[array_position(_id, id)];
    GET DIAGNOSTICS same = ROW_COUNT;
    RETURN same = cardinality(_id);
END $$;

CREATE FUNCTION agentic.same_balances(_organization_id uuid[], _account text[], _spent bigint[], _reserved bigint[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM generate_subscripts(_account, 1) AS i WHERE NOT coalesce(
        (SELECT spent = _spent[i] AND reserved = _reserved[i] FROM agentic.balances
         WHERE organization_id = _organization_id[i] AND account = _account[i]),
        _spent[i] = 0 AND _reserved[i] = 0);
    RETURN NOT FOUND;
END $$;

-- Whether each topic has just this open wait, or for a null none.
CREATE FUNCTION agentic.same_waits(_organization_id uuid[], _topic text[], _id uuid[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM generate_subscripts(_topic, 1) AS i WHERE array_remove(_id[i:i], NULL) <> ARRAY(
        SELECT id FROM agentic.waits
        WHERE open AND topic IS NOT NULL AND topic = _topic[i] AND (organization_id = _organization_id[i]) IS TRUE LIMIT 2);
    RETURN NOT FOUND;
END $$;

-- Shapes are only ever added.
CREATE FUNCTION agentic.same_shapes(_organization_id uuid, _event_type text, _count bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RETURN _count = (SELECT count(*) FROM agentic.event_shapes WHERE organization_id = _organization_id AND event_type = _event_type);
END $$;

CREATE FUNCTION agentic.none_filed(_organization_id uuid[], _topic text[], _since timestamptz[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM generate_subscripts(_topic, 1) AS i, LATERAL (
        SELECT FROM agentic.event_topics WHERE organization_id = _organization_id[i] AND topic = _topic[i] AND at >= _since[i] LIMIT 1) AS filed;
    RETURN NOT FOUND;
END $$;

-- A guess inserts its event last, when it holds the type's lock. The planner does so first, so to wait
-- here for another insert of the same id could deadlock.
CREATE FUNCTION agentic.new_event(_at timestamptz, _organization_id uuid, _id text, _topics text)
RETURNS boolean LANGUAGE plpgsql SET lock_timeout = '1ms' AS $$
BEGIN
    INSERT INTO agentic.events (organization_id, id, at, topics) VALUES (_organization_id, _id, _at, string_to_array(_topics, ' '))
        ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;

-- The writes.

CREATE FUNCTION agentic.hint(_channel text, _sender text) RETURNS integer[] LANGUAGE sql AS $$
    SELECT NULL::integer[] FROM pg_notify(_channel, _sender)
$$;

CREATE FUNCTION agentic.save_slots(
    _organization_id uuid[], _id uuid[], _cost_cents text[], _due_at timestamptz[], _stall text[], _lease_token uuid[],
    _leased_until timestamptz[], _takeovers integer[], _messages integer[], _must_read integer[],
    _status text[], _waiting_on text[], _waiting_ref_id uuid[], _waiting_expires_at timestamptz[], _result text[], _error text[],
    _cancellation text[], _error_code text[], _partial_reason text[], _segment_index integer[], _resumed_from_wait boolean[],
    _started_at timestamptz[], _ended_at timestamptz[]
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE agentic.runs
    SET cost_cents = _cost_cents[i]::numeric, due_at = _due_at[i], stall = _stall[i]::json, lease_token = _lease_token[i],
        leased_until = _leased_until[i], takeovers = _takeovers[i], messages = _messages[i], must_read = _must_read[i],
        status = _status[i]::agentic.status,
        waiting_on = _waiting_on[i], waiting_ref_id = _waiting_ref_id[i], waiting_expires_at = _waiting_expires_at[i],
        result = _result[i]::json, error = _error[i]::json, cancellation = _cancellation[i]::json, error_code = _error_code[i],
        partial_reason = _partial_reason[i], segment_index = _segment_index[i], resumed_from_wait = _resumed_from_wait[i],
        started_at = _started_at[i], ended_at = _ended_at[i]
    FROM generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND id = _id[i];
    RETURN true;
END $$;

CREATE FUNCTION agentic.save_entries(_run_id uuid[], _position integer[], _at timestamptz[], _record text[], _decision text[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.journal (run_id, position, at, record, decision)
        SELECT _run_id[i], _position[i], _at[i], _record[i], _decision[i] FROM generate_subscripts(_run_id, 1) AS i;
    RETURN true;
END $$;

CREATE FUNCTION agentic.save_messages(_run_id uuid[], _number integer[], _document text[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.messages (run_id, number, document)
        SELECT _run_id[i], _number[i], _document[i] FROM generate_subscripts(_run_id, 1) AS i;
    RETURN true;
END $$;

CREATE FUNCTION agentic.save_waits(
    _organization_id uuid[], _run_id uuid[], _id uuid[], _root_run_id uuid[], _expires_at timestamptz[], _open boolean[],
    _topic text[], _document text[]
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.waits (organization_id, run_id, id, root_run_id, expires_at, open, topic, document)
        SELECT _organization_id[i], _run_id[i], _id[i], _root_run_id[i], _expires_at[i], _open[i], _topic[i], _document[i]::json
        FROM generate_subscripts(_id, 1) AS i
        ON CONFLICT (organization_id, id) DO UPDATE SET expires_at = excluded.expires_at, open = excluded.open, document = excluded.document;
    RETURN true;
END $$;

CREATE FUNCTION agentic.save_balances(_organization_id uuid[], _account text[], _spent bigint[], _reserved bigint[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.balances (organization_id, account, spent, reserved)
        SELECT _organization_id[i], _account[i], _spent[i], _reserved[i] FROM generate_subscripts(_account, 1) AS i
        ON CONFLICT (organization_id, account) DO UPDATE SET spent = excluded.spent, reserved = excluded.reserved;
    RETURN true;
END $$;

CREATE FUNCTION agentic.mark_delivered(_organization_id uuid[], _id text[], _topics text[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE agentic.events SET document = NULL, topics = string_to_array(_topics[i], ' ')
    FROM generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND id = _id[i];
    RETURN true;
END $$;

CREATE FUNCTION agentic.file_events(_organization_id uuid[], _id text[], _topic text[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.event_topics (organization_id, event_id, topic, at)
        SELECT _organization_id[i], _id[i], _topic[i], (SELECT at FROM agentic.events WHERE organization_id = _organization_id[i] AND id = _id[i])
        FROM generate_subscripts(_id, 1) AS i;
    RETURN true;
END $$;

CREATE FUNCTION agentic.save_rulings(_organization_id uuid[], _id uuid[], _run_id uuid[], _document text[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.rulings (organization_id, id, run_id, document)
        SELECT _organization_id[i], _id[i], _run_id[i], _document[i]::json FROM generate_subscripts(_id, 1) AS i;
    RETURN true;
END $$;

CREATE FUNCTION agentic.add_usage(
    _organization_id uuid[], _run_id uuid[], _day date[], _model text[], _definition text[], _cost bigint[], _input bigint[], _output bigint[]
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.usage AS u (organization_id, run_id, day, model, definition, cost, input_tokens, output_tokens)
        SELECT _organization_id[i], _run_id[i], _day[i], _model[i], min(_definition[i]), sum(_cost[i]), sum(_input[i]), sum(_output[i])
        FROM generate_subscripts(_run_id, 1) AS i GROUP BY 1, 2, 3, 4
        ON CONFLICT (organization_id, day, run_id, model) DO UPDATE SET cost = u.cost + excluded.cost,
            input_tokens = u.input_tokens + excluded.input_tokens, output_tokens = u.output_tokens + excluded.output_tokens;
    RETURN true;
END $$;

CREATE FUNCTION agentic.save_chores(_id uuid[], _due_at timestamptz[], _document text[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.chores (id, due_at, document) SELECT _id[i], _due_at[i], _document[i]::json FROM generate_subscripts(_id, 1) AS i
        ON CONFLICT (id) DO UPDATE SET due_at = excluded.due_at, document = excluded.document;
    RETURN true;
END $$;

CREATE FUNCTION agentic.save_throttle(
    _callee text, _throttle text, _leaving_owner uuid[], _leaving uuid[], _owner uuid[], _run uuid[], _place bigint[], _document text[]
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO agentic.throttles VALUES (_callee, _throttle::json) ON CONFLICT (callee) DO UPDATE SET document = excluded.document;
    FOR i IN 1..cardinality(_leaving) LOOP
        DELETE FROM agentic.held_calls WHERE (organization_id, run_id, callee) = (_leaving_owner[i], _leaving[i], _callee);
    END LOOP;
    INSERT INTO agentic.held_calls SELECT _owner[i], _run[i], _place[i], _callee, _document[i]::json FROM generate_subscripts(_run, 1) AS i;
    RETURN true;
END $$;

CREATE FUNCTION agentic.delete_chores(_id uuid[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM agentic.chores WHERE id = ANY (_id);
    RETURN true;
END $$;

CREATE FUNCTION agentic.erase_runs(_organization_id uuid[], _id uuid[], _result text[], _error text[], _cancellation text[], _error_code text[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE agentic.runs SET snapshot = NULL, input = 'null', labels = '{}', result = _result[i]::json, error = _error[i]::json,
        cancellation = _cancellation[i]::json, error_code = _error_code[i]
    FROM generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND id = _id[i];
    DELETE FROM agentic.journal WHERE run_id = ANY (_id);
    DELETE FROM agentic.messages WHERE run_id = ANY (_id);
    DELETE FROM agentic.waits WHERE run_id = ANY (_id);
    DELETE FROM agentic.tags WHERE run_id = ANY (_id);
    DELETE FROM agentic.balances USING generate_subscripts(_id, 1) AS i WHERE organization_id = _organization_id[i] AND account = _id[i]::text;
    RETURN true;
END $$;

-- Inserts runs with their first entries. Answers 0 for each inserted, 1 refused, 2 busy.
-- It has settings of its own, since it also runs inside a host's transaction.
CREATE FUNCTION agentic.insert_runs(
    _now timestamptz, _organization_id uuid[], _id uuid[], _root_run_id uuid[], _parent_run_id uuid[], _lane text[],
    _definition_id uuid[], _definition_name text[], _kind text[], _snapshot text[], _idempotency_key text[], _source text[],
    _conversation_id uuid[], _labels text[], _capability text[], _lineage text[], _admission text[], _principal text[], _input text[],
    _due_at timestamptz[], _lease_token uuid[], _lease_micros bigint[], _definitions_epoch bigint[], _policy_epoch bigint[],
    _decision text[],
    _status text[], _waiting_on text[], _waiting_ref_id uuid[], _waiting_expires_at timestamptz[], _result text[], _error text[],
    _cancellation text[], _error_code text[], _partial_reason text[], _segment_index integer[], _resumed_from_wait boolean[],
    _started_at timestamptz[], _ended_at timestamptz[]
) RETURNS integer[] LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    codes integer[] := array_fill(0, ARRAY[cardinality(_id)]);
    known uuid;
    epochs bigint[];
    inserted uuid[];
BEGIN
    FOR i IN 1..cardinality(_id) LOOP
        IF _policy_epoch[i] IS NOT NULL AND _organization_id[i] IS DISTINCT FROM known THEN
            SELECT id, ARRAY[definitions_epoch, policy_epoch] INTO known, epochs FROM agentic.organizations WHERE id = _organization_id[i];
        END IF;
        -- Waiting on the unique index for a host's open transaction would stall the whole batch. A child's key is never contended.
        IF _parent_run_id[i] IS NULL AND NOT pg_try_advisory_xact_lock(hashtextextended(_idempotency_key[i], uuid_hash(_organization_id[i]))) THEN
            codes[i] := 2;
        ELSIF _policy_epoch[i] IS NOT NULL AND epochs IS DISTINCT FROM ARRAY[_definitions_epoch[i], _policy_epoch[i]] THEN
            codes[i] := 1;
        END IF;
    END LOOP;
    WITH new AS (INSERT INTO agentic.runs (
        organization_id, id, root_run_id, parent_run_id, lane, definition_id, definition_name, kind, snapshot, idempotency_key,
        source, conversation_id, labels, capability, lineage, admission, principal, input, created_at, due_at, lease_token, leased_until,
        status, waiting_on, waiting_ref_id, waiting_expires_at, result, error, cancellation, error_code, partial_reason,
        segment_index, resumed_from_wait, started_at, ended_at)
    SELECT _organization_id[i], _id[i], _root_run_id[i], _parent_run_id[i], _lane[i]::agentic.lane, _definition_id[i],
        _definition_name[i], _kind[i], _snapshot[i], _idempotency_key[i], _source[i], _conversation_id[i],
        coalesce(_labels[i]::json, '{}'), _capability[i]::json,
        _lineage[i]::json, _admission[i]::json, _principal[i]::json, _input[i]::json, _now, _due_at[i], _lease_token[i],
        _now + _lease_micros[i] * interval '1 microsecond', _status[i]::agentic.status, _waiting_on[i], _waiting_ref_id[i],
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
        INSERT INTO agentic.journal (run_id, at, position, decision)
            SELECT _id[i], _now, 0, _decision[i] FROM generate_subscripts(_id, 1) AS i WHERE codes[i] = 0 AND _decision[i] IS NOT NULL;
    END IF;
    IF _labels IS NOT NULL OR _conversation_id IS NOT NULL THEN
        INSERT INTO agentic.tags (organization_id, run_id, key, value)
            SELECT _organization_id[i], _id[i], key, value FROM generate_subscripts(_id, 1) AS i,
            LATERAL (SELECT * FROM json_each_text(_labels[i]::json) UNION ALL SELECT '', _conversation_id[i]::text) AS tag
            WHERE codes[i] = 0 AND value IS NOT NULL;
    END IF;
    RETURN codes;
END $$;
