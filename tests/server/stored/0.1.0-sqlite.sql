-- Written by release 0.1.0, serving made-up issues, and dumped once it was killed. Times are moved to 2023.
-- Never edit it: every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('3e201bdf-13f0-48f6-8e1a-dff8bf180055','1',1700085485000,1700085485000,'paddle-triage');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('18f6ecd18a4b002f-febc0574ef8c',1,'run','null',NULL,NULL,1700085486813,1700085486866,'portable_json','paddle-triage',1700085486000);
INSERT INTO "operation_outputs" VALUES('18f6ecd18978e76c-2f100b440d04',1,'run','null',NULL,NULL,1700085486809,1700085486896,'portable_json','paddle-triage',1700085486000);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('4E2317CBAF0B7356D02CBC3C78DB7E32','issues',NULL,12,NULL,NULL,1,1,1.0,1700085485000,1700085485792,'paddle-triage',1,NULL,NULL,NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE triage_backlog (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	repository TEXT NOT NULL, 
	installation_id BIGINT, 
	opened_at DOUBLE, 
	job_id TEXT NOT NULL, 
	state TEXT NOT NULL, 
	priority INTEGER NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	due_at DOUBLE NOT NULL, 
	failures INTEGER NOT NULL, 
	reason TEXT, 
	PRIMARY KEY (repository_id, number)
);
INSERT INTO "triage_backlog" VALUES(1001,4,'acme/ocr',1,1700085486.0,'18f6ecd1c8ab0291-dabfff05a0d2','running',1,1.70008548693995070455e+09,1.70008548694006109238e+09,0,NULL);
INSERT INTO "triage_backlog" VALUES(1001,5,'acme/ocr',1,1700085486.0,'18f6ecd1c8dbeca4-aa786cdb5c0b','running',1,1.70008548694322109216e+09,1.70008548694326758387e+09,0,NULL);
INSERT INTO "triage_backlog" VALUES(1001,8,'acme/ocr',1,1700085486.0,'18f6ecd1c95fb9f1-9c8afe47c2ed','waiting',1,1.7000854869518542289e+09,1.70008548695190501206e+09,0,NULL);
CREATE TABLE triage_processes (
	id TEXT NOT NULL, 
	beats BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "triage_processes" VALUES('local',1);
CREATE TABLE triage_repositories (
	id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	installation_id BIGINT, 
	served_since DOUBLE, 
	scanned_until DOUBLE, 
	scanned_for DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "triage_repositories" VALUES(1001,'acme/ocr',1,1700085485.0,NULL,NULL);
INSERT INTO "triage_repositories" VALUES(1002,'acme/clock',1,4952485485.0,NULL,NULL);
CREATE TABLE triage_schema (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "triage_schema" VALUES(1);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('18f6ecd18978e76c-2f100b440d04','{"namedArgs":{},"positionalArgs":[1001,3]}',1700085485000);
INSERT INTO "workflow_input" VALUES('18f6ecd18a4b002f-febc0574ef8c','{"namedArgs":{},"positionalArgs":[1002,1]}',1700085485000);
INSERT INTO "workflow_input" VALUES('18f6ecd1c8ab0291-dabfff05a0d2','{"namedArgs":{},"positionalArgs":[1001,4]}',1700085486000);
INSERT INTO "workflow_input" VALUES('18f6ecd1c8dbeca4-aa786cdb5c0b','{"namedArgs":{},"positionalArgs":[1001,5]}',1700085486000);
INSERT INTO "workflow_input" VALUES('18f6ecd1c95fb9f1-9c8afe47c2ed','{"namedArgs":{},"positionalArgs":[1001,8]}',1700085486000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('18f6ecd18a4b002f-febc0574ef8c','null',NULL,1700085486000);
INSERT INTO "workflow_output" VALUES('18f6ecd18978e76c-2f100b440d04','null',NULL,1700085486000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd18978e76c-2f100b440d04','SUCCESS','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085485000,1700085486000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085486000,NULL,1,'1001/3',NULL,NULL,NULL,'portable_json',NULL,0,0,1700085486000,'null',NULL,NULL,0,'paddle-triage','888a6425-f56c-4190-a5f0-a005214f79f3',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd18a4b002f-febc0574ef8c','SUCCESS','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085485000,1700085486000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085486000,NULL,1,'1002/1',NULL,NULL,NULL,'portable_json',NULL,0,0,1700085486000,'null',NULL,NULL,0,'paddle-triage','c5016da6-46c7-4cc0-8d27-6948586fea9f',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd1c8ab0291-dabfff05a0d2','PENDING','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085486000,1700085486000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085486000,NULL,1,'1001/0',NULL,'eec5ba83-1f8a-443a-a581-95a87058e09d',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'paddle-triage','3c4e8e91-ada6-4cf3-b047-8e8a6f2e8291',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd1c8dbeca4-aa786cdb5c0b','PENDING','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085486000,1700085486000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085486000,NULL,1,'1001/1',NULL,'eec5ba83-1f8a-443a-a581-95a87058e09d',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'paddle-triage','3fe3b998-a563-46b3-a955-56de2148937b',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd1c95fb9f1-9c8afe47c2ed','ENQUEUED','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1700085486000,1700085486000,'1',NULL,NULL,NULL,0,'issues',NULL,NULL,NULL,NULL,NULL,1,'1001/0',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'paddle-triage','d1aedef6-2185-4c0c-85ce-c06014aa8784',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
