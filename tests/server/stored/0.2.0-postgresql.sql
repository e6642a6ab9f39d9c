-- Written by release 0.2.0, serving made-up issues, and dumped once it was killed. Times are moved to 2023.
-- Never edit it: every later release must open it.
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.triage_answers (
    history_id text NOT NULL,
    number bigint NOT NULL,
    comment_id bigint NOT NULL,
    node_id text NOT NULL,
    rule text NOT NULL,
    issue_title text NOT NULL,
    issue_url text,
    created_at double precision NOT NULL,
    withdrawn boolean NOT NULL,
    written json NOT NULL,
    read_at double precision NOT NULL,
    reacted json NOT NULL,
    polled_at double precision NOT NULL,
    helped integer NOT NULL,
    not_helped integer NOT NULL,
    wrong integer NOT NULL
);
CREATE TABLE public.triage_backlog (
    repository_id bigint NOT NULL,
    number bigint NOT NULL,
    repository text NOT NULL,
    installation_id bigint,
    opened_at double precision,
    job_id text NOT NULL,
    state text NOT NULL,
    priority integer NOT NULL,
    asked_at double precision NOT NULL,
    due_at double precision NOT NULL,
    failures integer NOT NULL,
    reason text
);
CREATE TABLE public.triage_departures (
    repository_id bigint NOT NULL,
    served_since double precision
);
CREATE TABLE public.triage_histories (
    id text NOT NULL,
    name text NOT NULL,
    lower_name text NOT NULL,
    github_id bigint,
    public_at double precision,
    revision bigint NOT NULL,
    progress text NOT NULL,
    enabled_rules json NOT NULL
);
CREATE TABLE public.triage_processes (
    id text NOT NULL,
    beats bigint NOT NULL
);
CREATE TABLE public.triage_repositories (
    id bigint NOT NULL,
    name text NOT NULL,
    installation_id bigint,
    served_since double precision,
    scanned_until double precision,
    scanned_for double precision
);
CREATE TABLE public.triage_schema (
    version integer NOT NULL
);
CREATE TABLE public.triage_syncs (
    repository_id bigint NOT NULL,
    due_at double precision NOT NULL,
    paused_until double precision NOT NULL,
    queued_until double precision NOT NULL,
    failures integer NOT NULL
);
CREATE TABLE public.triage_threads (
    history_id text NOT NULL,
    number bigint NOT NULL,
    revision bigint NOT NULL,
    kind text,
    node_id text,
    updated_at double precision,
    stale_at double precision,
    fix_node_id text,
    open_fingerprint text,
    open_error text,
    entry_version integer,
    entry text,
    source bytea
);
INSERT INTO dbos.application_versions VALUES ('9fbfcd5b-a096-46bf-89c4-971523b1ed3d', '1', 1700085501783, 1700085501783, 'paddle-triage');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.operation_outputs VALUES ('18f6ecd5429d23ed-b0eb8e734191', 1, 'run', 'null', NULL, NULL, 1700085502815, 1700085502922, 'portable_json', 'paddle-triage', 1700085502924);
INSERT INTO dbos.operation_outputs VALUES ('sync-1002-5b5b32ebb5414b8d9e3136efb50d44c7', 1, 'run', 'null', NULL, NULL, 1700085502928, 1700085502974, 'portable_json', 'paddle-triage', 1700085502975);
INSERT INTO dbos.operation_outputs VALUES ('sync-1001-473bbde9bed94865af174b7a9d2ea99d', 1, 'run', 'null', NULL, NULL, 1700085502924, 1700085503009, 'portable_json', 'paddle-triage', 1700085503010);
INSERT INTO dbos.operation_outputs VALUES ('18f6ecd59387dae1-c378193fa9ca', 1, 'run', 'null', NULL, NULL, 1700085503243, 1700085503268, 'portable_json', 'paddle-triage', 1700085503269);
INSERT INTO dbos.operation_outputs VALUES ('sync-1001-6d6c8c1cd6a64394a1542a03d16ed11f', 1, 'run', 'null', NULL, NULL, 1700085508258, 1700085508277, 'portable_json', 'paddle-triage', 1700085508278);
INSERT INTO dbos.operation_outputs VALUES ('18f6ecd7088832c1-0e4ac921f689', 1, 'run', 'null', NULL, NULL, 1700085509496, 1700085509505, 'portable_json', 'paddle-triage', 1700085509505);
INSERT INTO dbos.queues VALUES ('10abbecd-df27-484e-b446-93ddfcc633cd', 'history', NULL, 2, NULL, NULL, true, false, 1, 1700085501795, 1700085501792, 'paddle-triage', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('8bf4ea36-ee35-43d3-9c6a-49b002ddc8a7', 'issues', NULL, 12, NULL, NULL, true, true, 1, 1700085501806, 1700085501805, 'paddle-triage', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('18f6ecd5429d23ed-b0eb8e734191', '{"namedArgs":{},"positionalArgs":[1001,3]}', 1700085501874);
INSERT INTO dbos.workflow_input VALUES ('sync-1001-473bbde9bed94865af174b7a9d2ea99d', '{"namedArgs":{},"positionalArgs":[1001]}', 1700085502909);
INSERT INTO dbos.workflow_input VALUES ('sync-1002-5b5b32ebb5414b8d9e3136efb50d44c7', '{"namedArgs":{},"positionalArgs":[1002]}', 1700085502912);
INSERT INTO dbos.workflow_input VALUES ('18f6ecd59387dae1-c378193fa9ca', '{"namedArgs":{},"positionalArgs":[1001,3]}', 1700085503230);
INSERT INTO dbos.workflow_input VALUES ('sync-1001-6d6c8c1cd6a64394a1542a03d16ed11f', '{"namedArgs":{},"positionalArgs":[1001]}', 1700085508254);
INSERT INTO dbos.workflow_input VALUES ('18f6ecd7084cf27c-31079286c4c9', '{"namedArgs":{},"positionalArgs":[1001,4]}', 1700085509484);
INSERT INTO dbos.workflow_input VALUES ('18f6ecd7088832c1-0e4ac921f689', '{"namedArgs":{},"positionalArgs":[1001,5]}', 1700085509489);
INSERT INTO dbos.workflow_input VALUES ('18f6ecd708c4c315-4cd9c39826aa', '{"namedArgs":{},"positionalArgs":[1001,8]}', 1700085509491);
INSERT INTO dbos.workflow_input VALUES ('18f6ecd7096a8cb4-32f15af55ed5', '{"namedArgs":{},"positionalArgs":[1001,5]}', 1700085509505);
INSERT INTO dbos.workflow_output VALUES ('18f6ecd5429d23ed-b0eb8e734191', 'null', NULL, 1700085502928);
INSERT INTO dbos.workflow_output VALUES ('sync-1002-5b5b32ebb5414b8d9e3136efb50d44c7', 'null', NULL, 1700085502975);
INSERT INTO dbos.workflow_output VALUES ('sync-1001-473bbde9bed94865af174b7a9d2ea99d', 'null', NULL, 1700085503011);
INSERT INTO dbos.workflow_output VALUES ('18f6ecd59387dae1-c378193fa9ca', 'null', NULL, 1700085503270);
INSERT INTO dbos.workflow_output VALUES ('sync-1001-6d6c8c1cd6a64394a1542a03d16ed11f', 'null', NULL, 1700085508279);
INSERT INTO dbos.workflow_output VALUES ('18f6ecd7088832c1-0e4ac921f689', 'null', NULL, 1700085509506);
INSERT INTO dbos.workflow_status VALUES ('18f6ecd5429d23ed-b0eb8e734191', 'SUCCESS', 'update_issue', NULL, NULL, NULL, NULL, NULL, NULL, 'cffe9abfea51', 1700085501874, 1700085502928, '1', NULL, NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1700085502807, NULL, 1, '1001/3', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1700085502928, 'null', NULL, NULL, false, 'paddle-triage', '530e949b-48d8-4caf-86f6-0f305460e275', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('sync-1002-5b5b32ebb5414b8d9e3136efb50d44c7', 'SUCCESS', 'sync_history', NULL, NULL, NULL, NULL, NULL, NULL, 'cffe9abfea51', 1700085502911, 1700085502975, '1', NULL, NULL, NULL, 1, 'history', NULL, NULL, NULL, 1700085502915, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1700085502975, 'null', NULL, NULL, false, 'paddle-triage', 'cc11a468-fa4f-4c88-b440-00c1c7232815', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('sync-1001-473bbde9bed94865af174b7a9d2ea99d', 'SUCCESS', 'sync_history', NULL, NULL, NULL, NULL, NULL, NULL, 'cffe9abfea51', 1700085502908, 1700085503011, '1', NULL, NULL, NULL, 1, 'history', NULL, NULL, NULL, 1700085502915, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1700085503011, 'null', NULL, NULL, false, 'paddle-triage', 'a12b78c4-e56c-41ae-b7ec-67e513d2baa3', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f6ecd59387dae1-c378193fa9ca', 'SUCCESS', 'update_issue', NULL, NULL, NULL, NULL, NULL, NULL, 'cffe9abfea51', 1700085503229, 1700085503270, '1', NULL, NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1700085503239, NULL, 1, '1001/3', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1700085503270, 'null', NULL, NULL, false, 'paddle-triage', '9f0fcc99-6bce-4e6c-b2ed-d52afeb0d995', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('sync-1001-6d6c8c1cd6a64394a1542a03d16ed11f', 'SUCCESS', 'sync_history', NULL, NULL, NULL, NULL, NULL, NULL, 'cffe9abfea51', 1700085508253, 1700085508279, '1', NULL, NULL, NULL, 1, 'history', NULL, NULL, NULL, 1700085508256, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1700085508279, 'null', NULL, NULL, false, 'paddle-triage', '81a05b4d-0106-4951-bbe3-47208a286b8a', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f6ecd708c4c315-4cd9c39826aa', 'ENQUEUED', 'update_issue', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1700085509491, 1700085509491, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 1, '1001/0', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'paddle-triage', '96b1afb5-3048-4d52-a2c0-79decb760915', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f6ecd7084cf27c-31079286c4c9', 'PENDING', 'update_issue', NULL, NULL, NULL, NULL, NULL, NULL, 'cffe9abfea51', 1700085509484, 1700085509491, '1', NULL, NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1700085509491, NULL, 1, '1001/0', NULL, '29e5f7eb-cc05-4e30-9fd1-90436dfb60de', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'paddle-triage', '6960852c-7851-4f41-80ad-54b7112f873c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f6ecd7096a8cb4-32f15af55ed5', 'DELAYED', 'update_issue', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1700085509505, 1700085509505, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 1, '1001/1', NULL, NULL, NULL, 'portable_json', 1700085537998, false, false, NULL, 'null', NULL, NULL, false, 'paddle-triage', 'e39431d8-9d9d-4bb4-a270-7c6b431fc42d', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f6ecd7088832c1-0e4ac921f689', 'SUCCESS', 'update_issue', NULL, NULL, NULL, NULL, NULL, NULL, 'cffe9abfea51', 1700085509488, 1700085509506, '1', NULL, NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1700085509491, NULL, 1, '1001/1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1700085509506, 'null', NULL, NULL, false, 'paddle-triage', 'a303a93d-8316-4834-8bee-9da5ad500398', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.triage_answers VALUES ('0056f4af334e421e809353ca4fd57dae', 3, 1010, 'N_1010', 'fluid-removed', 'Fails with password=hunter2-made-up', 'https://github.com/acme/ocr/issues/3', 1700085502, true, '{"maintainer": "wrong"}', 1700085508.2664986, '{}', 1700085502.9511228, 0, 0, 1);
INSERT INTO public.triage_backlog VALUES (1001, 8, 'acme/ocr', 1, 1700085509, '18f6ecd708c4c315-4cd9c39826aa', 'waiting', 1, 1700085509.490153, 1700085509.4903276, 0, NULL);
INSERT INTO public.triage_backlog VALUES (1001, 4, 'acme/ocr', 1, 1700085509, '18f6ecd7084cf27c-31079286c4c9', 'running', 1, 1700085509.4819813, 1700085509.482474, 0, NULL);
INSERT INTO public.triage_backlog VALUES (1001, 5, 'acme/ocr', 1, 1700085509, '18f6ecd7096a8cb4-32f15af55ed5', 'waiting', 1, 1700085509.4859724, 1700085537.99544, 1, 'GET /repos/acme/ocr/issues/5: 502 Server Error');
INSERT INTO public.triage_histories VALUES ('2736ad5e48bf478eb0c07ba4bae7c413', 'acme/clock', 'acme/clock', 1002, 1700085502.9442697, 0, '{"lists":{"issue":{"since":1.0,"cursor":null,"next_since":1.0,"read":0,"reread_at":1700085502.947164,"unlisted":0}},"fixes_checked_at":1700085502.9448109,"finished_at":1700085502.9689076}', '[]');
INSERT INTO public.triage_histories VALUES ('0056f4af334e421e809353ca4fd57dae', 'acme/ocr', 'acme/ocr', 1001, 1700085508.2635214, 3, '{"lists":{"issue":{"since":1700085503.2650986,"cursor":null,"next_since":1700085503.2650986,"read":2,"reread_at":1700085502.9541135,"unlisted":0}},"fixes_checked_at":1700085502.9439561,"finished_at":1700085508.2765222}', '[]');
INSERT INTO public.triage_processes VALUES ('cffe9abfea51', 4);
INSERT INTO public.triage_repositories VALUES (1002, 'acme/clock', 1, NULL, NULL, NULL);
INSERT INTO public.triage_repositories VALUES (1001, 'acme/ocr', 1, 1700085501, NULL, NULL);
INSERT INTO public.triage_schema VALUES (1);
INSERT INTO public.triage_syncs VALUES (1002, 1700085802.9693298, 1700085507.9693298, 0, 0);
INSERT INTO public.triage_syncs VALUES (1001, 1700085808.2769785, 1700085513.2769785, 0, 0);
INSERT INTO public.triage_threads VALUES ('0056f4af334e421e809353ca4fd57dae', 1, 1, 'issue', 'N_1003', 1700085500, NULL, 'N_1004', NULL, NULL, 3, '{"repository":"acme/ocr","number":1,"kind":"issue","url":"https://github.com/acme/ocr/issues/1","title":"Export stops with KeyError","author":"mei","is_open":true,"created_at":"2026-11-23T10:25:00Z","closed_at":null,"closing_pull_request_url":null,"problem":{"title_terms":["export","stop","keyerror"],"prose_terms":["export","stop","keyerror","script","error","soon","start"],"log_terms":["glyphatlasrow","glyph","atlas","row","keyerror"],"error":{"exact":null,"place":null,"words":["glyph_atlas_rows"],"fingerprint":"v1:ce9cbd27e80c","names":["glyph_atlas_rows"],"terms":["glyphatlasrow"],"exception":"KeyError","kind":"specific"},"is_failure":true},"comments":[{"url":"https://github.com/acme/ocr/issues/1#issuecomment-1004","created_at":"2026-11-23T10:25:00Z","author":"maintainer","by_maintainer":true,"ours":false,"is_answer":false,"likes":0,"traits":["directs","specifics","changes","other"],"mentions":[],"opening":2841151912,"quotes":null},{"url":"https://github.com/acme/ocr/issues/1#issuecomment-1005","created_at":"2026-11-23T10:25:00Z","author":"mei","by_maintainer":false,"ours":false,"is_answer":false,"likes":0,"traits":["works","thanks"],"mentions":[],"opening":95048368,"quotes":null},{"url":"https://github.com/acme/ocr/issues/1#issuecomment-1006","created_at":"2026-11-23T10:25:00Z","author":"mei","by_maintainer":false,"ours":false,"is_answer":false,"likes":0,"traits":["other"],"mentions":[],"opening":3357710211,"quotes":null}],"has_fix":true}', '\x789ca554c18ed33010fd95c11c76574a9ba44b4bb180dbae8490b8d01304256e323456133bb2272a51d57f675cd26a592e4b7b8862cb6fdebc7933f65e50ed505542ee85c3ce7a4dd60d420a55b618dbd2894898be5da313328d44ef1a3eab893a2fe378a3a9eed7d3d2b6f1091e6bef7bf471ca71a4a941863ffceaac23f0643b0f3b8e81cf383c386703f9da5621ddaa46f0a5d3dd5f38aab5070c48501ebcb526fc3f314431a1a669663253144566564e95b856e5166e5beb091c9668084ad534d0284f773233008fba41c80439a5cdb41b321141a30dc27d04dac0fbd6567d831f0312a065cced5d664e5a25dc6c9aa1ab73454c983bbbf33763f2cc74cafb9d75d587ba37846e3669558593bee302554f35572a458b9ab7dae7b6432324b91e2351b2f9841593326296cc1693349dccee57692267739924df3884fd6db9182fe4f7fd133ad647fce1d1c5217fb21fb9476bbf2241f15cba8465116a2e4a6b7eea8d8ff1d8a4e9d03645c4bea301d79bb0803f27a036c134f13f33f0fab818e54fd22479235e52f121da3f77ed3c258a807dde6215442ab3f5afae5334bf52d1238f663089e78ddb1f413b00d92d1a09ff4ec21532172f93f9e3c0b7d556986bbed0e24bce91f72171579d23d3b7ef96cbe57c9e24d3e43c5af918e4c333706167c77ca1c517766264985fcab038312cc4e1f01bbfd39b4a');
INSERT INTO public.triage_threads VALUES ('0056f4af334e421e809353ca4fd57dae', 2, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.triage_threads VALUES ('0056f4af334e421e809353ca4fd57dae', 3, 3, 'issue', 'N_1009', 1700085503, NULL, NULL, 'v1:ff793bac9da5', 'ModuleNotFoundError: No module named ''paddle.fluid''', 3, '{"repository":"acme/ocr","number":3,"kind":"issue","url":"https://github.com/acme/ocr/issues/3","title":"Fails with password=***","author":"li","is_open":true,"created_at":"2027-01-02T10:25:01Z","closed_at":null,"closing_pull_request_url":null,"problem":{"title_terms":["error","password"],"prose_terms":["error","password"],"log_terms":["not","modul","name","paddlefluid","paddl","fluid","modulenotfounderror"],"error":{"exact":null,"place":null,"words":["no","module","named","paddle.fluid"],"fingerprint":"v1:ff793bac9da5","names":["paddle.fluid"],"terms":["not","modul","name","paddlefluid"],"exception":"ModuleNotFoundError","kind":"specific"},"is_failure":true},"comments":[{"url":null,"created_at":"2027-01-02T10:25:02Z","author":null,"by_maintainer":false,"ours":true,"is_answer":false,"likes":0,"traits":[],"mentions":[],"opening":null,"quotes":null},{"url":"https://github.com/acme/ocr/issues/3#issuecomment-1013","created_at":"2027-01-02T10:25:03Z","author":"maintainer","by_maintainer":true,"ours":false,"is_answer":false,"likes":0,"traits":["other"],"mentions":[],"opening":4030114941,"quotes":null}],"has_fix":false}', '\x789ca5933f6fdb3010c5bf0acb0e594c8b92e2c411aa021d9aad9e3a250e645abc5844259ec03f310cc3dfbd67c9719c29683a0820a5bbf7defd44ee79681c28cd8b3d77d0a33701dd8e175cd51d24583b3ee136766b70bcc8273cba96be3521f4be48928d094d5c4f6bec92d7f2c4781fc12739f505135aa0f27b655acfb654cc7ae5fd169d2e9b6803b84c744a83883d55af511f7d57abd5d2fe421d5b5860b8c768f54fe7d0156c81ac1bde33ab3ad0ecaa575ab7307d6ea3d1574b4b9d24a3626890c2f2d6d0cef80a7bb0bc082ec284d7346a005da9400599cc6e854c85cc7ea7b2c866854c1fa885a6e9c006cf8bc7fd9bdae82582336a038f6b0c4fc7c8bb8a56afe2a7017eb04e191be801474bf787a286c678465ad8a9606a46a0db1d53c4c4a1dd4c98476602dbaa1192766a6ba74bbbb4dfbe08c1de39172f19c3ba56dea02d07d40c63a0c8509e5b99361bf0a1bc06789e5dafb39bf93c3d8a970328e1a0c317ca347897175985f8ceffe50f7f1d16275c2295a9e41f12ce1ef8617281f5cd7ec479b17f4f35d134be450f63eeff0b9a7f1c34a7a04f073afba8a132743df8a24aa5bc3b1af7fadc99dedecde7f3d94ce653793e3ad5a9c91f2fd527498e7e03d24f8e7852c8f9e1f0172bfe4dc9');
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.triage_answers
    ADD CONSTRAINT triage_answers_pkey PRIMARY KEY (history_id, number, comment_id);
ALTER TABLE ONLY public.triage_backlog
    ADD CONSTRAINT triage_backlog_pkey PRIMARY KEY (repository_id, number);
ALTER TABLE ONLY public.triage_departures
    ADD CONSTRAINT triage_departures_pkey PRIMARY KEY (repository_id);
ALTER TABLE ONLY public.triage_histories
    ADD CONSTRAINT triage_histories_github_id_key UNIQUE (github_id);
ALTER TABLE ONLY public.triage_histories
    ADD CONSTRAINT triage_histories_lower_name_key UNIQUE (lower_name);
ALTER TABLE ONLY public.triage_histories
    ADD CONSTRAINT triage_histories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.triage_processes
    ADD CONSTRAINT triage_processes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.triage_repositories
    ADD CONSTRAINT triage_repositories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.triage_schema
    ADD CONSTRAINT triage_schema_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.triage_syncs
    ADD CONSTRAINT triage_syncs_pkey PRIMARY KEY (repository_id);
ALTER TABLE ONLY public.triage_threads
    ADD CONSTRAINT triage_threads_pkey PRIMARY KEY (history_id, number);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX triage_threads_by_revision ON public.triage_threads USING btree (history_id, revision, number);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public.triage_answers
    ADD CONSTRAINT triage_answers_history_id_fkey FOREIGN KEY (history_id) REFERENCES public.triage_histories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.triage_syncs
    ADD CONSTRAINT triage_syncs_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.triage_repositories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.triage_threads
    ADD CONSTRAINT triage_threads_history_id_fkey FOREIGN KEY (history_id) REFERENCES public.triage_histories(id) ON DELETE CASCADE;
