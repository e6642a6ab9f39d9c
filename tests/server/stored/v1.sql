-- What release 0.1 leaves in its database when it is killed with work outstanding. Never edit this file: every later
-- release must run these jobs. A release that stores something new adds a file of its own.
-- Braces mark what the test fills in.

CREATE TABLE triage_schema (version INTEGER NOT NULL PRIMARY KEY);
CREATE TABLE triage_processes (id TEXT NOT NULL PRIMARY KEY, beats BIGINT NOT NULL);
CREATE TABLE triage_repositories (
    id BIGINT NOT NULL PRIMARY KEY, name TEXT NOT NULL, installation_id BIGINT,
    served_since DOUBLE PRECISION, scanned_until DOUBLE PRECISION, scanned_for DOUBLE PRECISION
);
CREATE TABLE triage_backlog (
    repository_id BIGINT NOT NULL, number BIGINT NOT NULL, repository TEXT NOT NULL, installation_id BIGINT,
    opened_at DOUBLE PRECISION, job_id TEXT NOT NULL, state TEXT NOT NULL, priority INTEGER NOT NULL,
    asked_at DOUBLE PRECISION NOT NULL, due_at DOUBLE PRECISION NOT NULL, failures INTEGER NOT NULL, reason TEXT,
    PRIMARY KEY (repository_id, number)
);

INSERT INTO triage_schema VALUES (1);
INSERT INTO triage_processes VALUES ('{process}', 41);
INSERT INTO triage_repositories VALUES ({repository}, 'PaddlePaddle/Paddle', 1, 1700000000, NULL, NULL);

INSERT INTO triage_backlog VALUES
    ({repository}, 1, 'PaddlePaddle/Paddle', 1, 1700000000, 'queued', 'waiting', 1, 1700000000, 1700000000, 0, NULL),
    ({repository}, 2, 'PaddlePaddle/Paddle', 1, NULL, 'delayed', 'waiting', 2, 1700000000, 1700000008, 3, '502'),
    ({repository}, 3, 'PaddlePaddle/Paddle', 1, NULL, 'running', 'running', 3, 1700000000, 1700000000, 0, NULL),
    ({repository}, 4, 'PaddlePaddle/Paddle', 1, NULL, 'crashing', 'running', 1, 1700000000, 1700000000, 0, NULL);

INSERT INTO {dbos}workflow_status (
    workflow_uuid, status, executor_id, recovery_attempts, priority, delay_until_epoch_ms, queue_partition_key,
    name, queue_name, application_name, application_version, serialization, created_at, updated_at
) VALUES
    ('queued', 'ENQUEUED', NULL, 0, 1, NULL, '{repository}/1',
     'update_issue', 'issues', 'paddle-triage', '1', 'portable_json', 1700000000000, 1700000000000),
    ('delayed', 'DELAYED', NULL, 0, 2, 1700000008000, '{repository}/2',
     'update_issue', 'issues', 'paddle-triage', '1', 'portable_json', 1700000000000, 1700000000000),
    ('running', 'PENDING', '{process}', 1, 3, NULL, '{repository}/3',
     'update_issue', 'issues', 'paddle-triage', '1', 'portable_json', 1700000000000, 1700000000000),
    ('crashing', 'PENDING', '{process}', 99, 1, NULL, '{repository}/0',
     'update_issue', 'issues', 'paddle-triage', '1', 'portable_json', 1700000000000, 1700000000000);

INSERT INTO {dbos}workflow_input (workflow_uuid, inputs) VALUES
    ('queued', '{"positionalArgs": [{repository}, 1], "namedArgs": {}}'),
    ('delayed', '{"positionalArgs": [{repository}, 2], "namedArgs": {}}'),
    ('running', '{"positionalArgs": [{repository}, 3], "namedArgs": {}}'),
    ('crashing', '{"positionalArgs": [{repository}, 4], "namedArgs": {}}');
