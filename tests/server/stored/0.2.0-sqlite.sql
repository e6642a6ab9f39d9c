-- Written by release 0.2.0, serving made-up issues, and dumped once it was killed. Times are moved to 2023.
-- Never edit it: every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('930648e9-c290-40f3-9602-200fccd63907','1',1700085491000,1700085491000,'paddle-triage');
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
INSERT INTO "operation_outputs" VALUES('18f6ecd2f1d785e8-2659cd4b2a9a',1,'run','null',NULL,NULL,1700085492864,1700085493650,'portable_json','paddle-triage',1700085493000);
INSERT INTO "operation_outputs" VALUES('sync-1002-c07125053ea6498fa2681508d97488eb',1,'run','null',NULL,NULL,1700085493070,1700085493690,'portable_json','paddle-triage',1700085493000);
INSERT INTO "operation_outputs" VALUES('sync-1001-7dae98bd175d4f4191e415904528e724',1,'run','null',NULL,NULL,1700085493061,1700085493762,'portable_json','paddle-triage',1700085493000);
INSERT INTO "operation_outputs" VALUES('18f6ecd375895e87-b7de4169a8c3',1,'run','null',NULL,NULL,1700085494165,1700085494220,'portable_json','paddle-triage',1700085494000);
INSERT INTO "operation_outputs" VALUES('sync-1001-03a37e7f52654f828daa2ee6defefc67',1,'run','null',NULL,NULL,1700085499185,1700085499228,'portable_json','paddle-triage',1700085499000);
INSERT INTO "operation_outputs" VALUES('18f6ecd4eb55615b-e5065f0f5ec9',1,'run','null',NULL,NULL,1700085500429,1700085500434,'portable_json','paddle-triage',1700085500000);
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
INSERT INTO "queues" VALUES('9357B9C59551125694D935B0F4AA8A62','history',NULL,2,NULL,NULL,1,0,1.0,1700085491000,1700085491825,'paddle-triage',NULL,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('861CF2850A8DAE0BC7F3AE33A244D4B5','issues',NULL,12,NULL,NULL,1,1,1.0,1700085491000,1700085491830,'paddle-triage',1,NULL,NULL,NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE triage_answers (
	history_id TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	comment_id BIGINT NOT NULL, 
	node_id TEXT NOT NULL, 
	rule TEXT NOT NULL, 
	issue_title TEXT NOT NULL, 
	issue_url TEXT, 
	created_at DOUBLE NOT NULL, 
	withdrawn BOOLEAN NOT NULL, 
	written JSON NOT NULL, 
	read_at DOUBLE NOT NULL, 
	reacted JSON NOT NULL, 
	polled_at DOUBLE NOT NULL, 
	helped INTEGER NOT NULL, 
	not_helped INTEGER NOT NULL, 
	wrong INTEGER NOT NULL, 
	PRIMARY KEY (history_id, number, comment_id), 
	FOREIGN KEY(history_id) REFERENCES triage_histories (id) ON DELETE CASCADE
);
INSERT INTO "triage_answers" VALUES('174b3f7de35b4c708791bc4d26c190bb',3,1010,'N_1010','fluid-removed','Fails with password=hunter2-made-up','https://github.com/acme/ocr/issues/3',1700085493.0,1,'{"maintainer": "wrong"}',1.70008549921013140677e+09,'{}',1.70008549919838261603e+09,0,0,1);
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
INSERT INTO "triage_backlog" VALUES(1001,4,'acme/ocr',1,1700085500.0,'18f6ecd4ea31fbe0-43fbcad320ff','running',1,1.70008550038721823686e+09,1.7000855003874547481e+09,0,NULL);
INSERT INTO "triage_backlog" VALUES(1001,5,'acme/ocr',1,1700085500.0,'18f6ecd4ecf1d6fe-16eb6f0b16d7','waiting',1,1.70008550040645027157e+09,1.7000855265962541103e+09,1,'GET /repos/acme/ocr/issues/5: 502 Server Error');
INSERT INTO "triage_backlog" VALUES(1001,8,'acme/ocr',1,1700085500.0,'18f6ecd4ebfb5e8b-d11c7ddd0ff8','waiting',1,1.7000855004098258019e+09,1.70008550041743183133e+09,0,NULL);
CREATE TABLE triage_departures (
	repository_id BIGINT NOT NULL, 
	served_since DOUBLE, 
	PRIMARY KEY (repository_id)
);
CREATE TABLE triage_histories (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	lower_name TEXT NOT NULL, 
	github_id BIGINT, 
	public_at DOUBLE, 
	revision BIGINT NOT NULL, 
	progress TEXT NOT NULL, 
	enabled_rules JSON NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (lower_name), 
	UNIQUE (github_id)
);
INSERT INTO "triage_histories" VALUES('174b3f7de35b4c708791bc4d26c190bb','acme/ocr','acme/ocr',1001,1.70008549918903350825e+09,3,'{"lists":{"issue":{"since":1700085494.199291,"cursor":null,"next_since":1700085494.199291,"read":2,"reread_at":1700085493.6235843,"unlisted":0}},"fixes_checked_at":1700085493.6159475,"finished_at":1700085499.2275393}','[]');
INSERT INTO "triage_histories" VALUES('f2ade1cf51984f79b18945377d92f9be','acme/clock','acme/clock',1002,1.70008549362137317656e+09,0,'{"lists":{"issue":{"since":1.0,"cursor":null,"next_since":1.0,"read":0,"reread_at":1700085493.6225345,"unlisted":0}},"fixes_checked_at":1700085493.6218224,"finished_at":1700085493.6820369}','[]');
CREATE TABLE triage_processes (
	id TEXT NOT NULL, 
	beats BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "triage_processes" VALUES('local',5);
CREATE TABLE triage_repositories (
	id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	installation_id BIGINT, 
	served_since DOUBLE, 
	scanned_until DOUBLE, 
	scanned_for DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "triage_repositories" VALUES(1001,'acme/ocr',1,1700085491.0,NULL,NULL);
INSERT INTO "triage_repositories" VALUES(1002,'acme/clock',1,NULL,NULL,NULL);
CREATE TABLE triage_schema (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "triage_schema" VALUES(1);
CREATE TABLE triage_syncs (
	repository_id BIGINT NOT NULL, 
	due_at DOUBLE NOT NULL, 
	paused_until DOUBLE NOT NULL, 
	queued_until DOUBLE NOT NULL, 
	failures INTEGER NOT NULL, 
	PRIMARY KEY (repository_id), 
	FOREIGN KEY(repository_id) REFERENCES triage_repositories (id) ON DELETE CASCADE
);
INSERT INTO "triage_syncs" VALUES(1001,1.70008579922780561448e+09,1.7000855042278056145e+09,0.0,0);
INSERT INTO "triage_syncs" VALUES(1002,1.70008579368966889382e+09,1.70008549868966889384e+09,0.0,0);
CREATE TABLE triage_threads (
	history_id TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	revision BIGINT NOT NULL, 
	kind TEXT, 
	node_id TEXT, 
	updated_at DOUBLE, 
	stale_at DOUBLE, 
	fix_node_id TEXT, 
	open_fingerprint TEXT, 
	open_error TEXT, 
	entry_version INTEGER, 
	entry TEXT, 
	source BLOB, 
	PRIMARY KEY (history_id, number), 
	FOREIGN KEY(history_id) REFERENCES triage_histories (id) ON DELETE CASCADE
);
INSERT INTO "triage_threads" VALUES('174b3f7de35b4c708791bc4d26c190bb',1,1,'issue','N_1003',1700085489.0,NULL,'N_1004',NULL,NULL,3,'{"repository":"acme/ocr","number":1,"kind":"issue","url":"https://github.com/acme/ocr/issues/1","title":"Export stops with KeyError","author":"mei","is_open":true,"created_at":"2026-11-23T10:24:49Z","closed_at":null,"closing_pull_request_url":null,"problem":{"title_terms":["export","stop","keyerror"],"prose_terms":["export","stop","keyerror","script","error","soon","start"],"log_terms":["glyphatlasrow","glyph","atlas","row","keyerror"],"error":{"exact":null,"place":null,"words":["glyph_atlas_rows"],"fingerprint":"v1:ce9cbd27e80c","names":["glyph_atlas_rows"],"terms":["glyphatlasrow"],"exception":"KeyError","kind":"specific"},"is_failure":true},"comments":[{"url":"https://github.com/acme/ocr/issues/1#issuecomment-1004","created_at":"2026-11-23T10:24:49Z","author":"maintainer","by_maintainer":true,"ours":false,"is_answer":false,"likes":0,"traits":["other","directs","specifics","changes"],"mentions":[],"opening":2841151912,"quotes":null},{"url":"https://github.com/acme/ocr/issues/1#issuecomment-1005","created_at":"2026-11-23T10:24:49Z","author":"mei","by_maintainer":false,"ours":false,"is_answer":false,"likes":0,"traits":["thanks","works"],"mentions":[],"opening":95048368,"quotes":null},{"url":"https://github.com/acme/ocr/issues/1#issuecomment-1006","created_at":"2026-11-23T10:24:49Z","author":"mei","by_maintainer":false,"ours":false,"is_answer":false,"likes":0,"traits":["other"],"mentions":[],"opening":3357710211,"quotes":null}],"has_fix":true}',X'789CA5544D8FD33010FD2B8339ECAE94364DBF682DE0B62B21242EEC09821237191AAB891DD91395A8EA7F67BCA4D5B25C96F610C596DFBC79F366EC83A0CAA12A853C0887ADF59AACEB8514AA6830B6851391305DB34127641289CED57C5611B55EC6F15653D56DC6856DE2133CD6DE77E8E384E348538D0CBFFFD55A47E0C9B61EF61C039FB1BF77CE06F28D2D43BAC70AC1174EB77FE1A8D21E30204179F0D69AF0FFC410C5849AC6A9494D9EE7A97974AAC08D2A7670DB584FE0B0404350A8BA865A79BA93A90178D035422AC8296DC66D9F8A086A6D1066116803EF1B5B76357E0C48808631B777A939699570B3ADFBB6CA143161E6ECDEDF0CC953D32AEFF7D6951FAACE10BAE9A851258EBA960B541D555CA9140D6ADE6A9FD9168D90E43A8C44C1E613964CCA88E964BA1C25C9683A7B4C26723A97F3F5370E617F1B2EC60BF9FDF08C8EF5117FF8E4629F3DDB0FDC83B55F91207F295DC22A0F35E785353FF5D6C7F8D4A471DFD479C4BEA301D799B0803F27A0B6C134F13F33F0F66931C81F2593C95CBCA6E2637478E9DA794A1401FBBCC332885466E7DF5CA76871A5A2071ECD6012CF1BB73F82A607B23B3412FE9D842B642E5F27F3C7916FAB2D31D37CA1C5978C236721715B9E239377EBD56AB598AFD6E3C979B4B221C88767E0C2CE0EF9428B2FECC4C0B0B894617962588AE3F13731309B8A');
INSERT INTO "triage_threads" VALUES('174b3f7de35b4c708791bc4d26c190bb',2,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "triage_threads" VALUES('174b3f7de35b4c708791bc4d26c190bb',3,3,'issue','N_1008',1700085494.0,NULL,NULL,'v1:ff793bac9da5','ModuleNotFoundError: No module named ''paddle.fluid''',3,'{"repository":"acme/ocr","number":3,"kind":"issue","url":"https://github.com/acme/ocr/issues/3","title":"Fails with password=***","author":"li","is_open":true,"created_at":"2027-01-02T10:24:51Z","closed_at":null,"closing_pull_request_url":null,"problem":{"title_terms":["error","password"],"prose_terms":["error","password"],"log_terms":["not","modul","name","paddlefluid","paddl","fluid","modulenotfounderror"],"error":{"exact":null,"place":null,"words":["no","module","named","paddle.fluid"],"fingerprint":"v1:ff793bac9da5","names":["paddle.fluid"],"terms":["not","modul","name","paddlefluid"],"exception":"ModuleNotFoundError","kind":"specific"},"is_failure":true},"comments":[{"url":null,"created_at":"2027-01-02T10:24:53Z","author":null,"by_maintainer":false,"ours":true,"is_answer":false,"likes":0,"traits":[],"mentions":[],"opening":null,"quotes":null},{"url":"https://github.com/acme/ocr/issues/3#issuecomment-1013","created_at":"2027-01-02T10:24:54Z","author":"maintainer","by_maintainer":true,"ours":false,"is_answer":false,"likes":0,"traits":["other"],"mentions":[],"opening":4030114941,"quotes":null}],"has_fix":false}',X'789CA5933F6FDB3010C5BF0ACB0E592CEB8F954411AA021D9AAD9E3A250E645ABC5844259E401E631886BF7BCFB2E33853D07410404A77EFBDFB89DC496A1D282DCB9D7430A037846E2B4BA99A1E626C9C9C481BFA153859CE2632B88EBFB544832FE3786DA80DAB69837DFC5A1E1BEF03F878C67D64A8032EBF57A6F362C3C56250DE6FD0E9AA0D96C06551AF344461E0EA15EA83EF72B95CD85FA8430773A47B0C56FF740E5D29E628FAF1BDB0AA072DAE06A57507D3E72E187DB5B0DCC9322A508B1C56768677C6D738809525B90013D9F0A804BA56C4055992DD46491A25D9EF3429B3BCBC4E1FB885A7E9C19297E5E3EE4DEDE81591336A0D8F2BA4A743E46DCDAB57F1D3003F44AF8C257EC0F1D2FDE1A8D41A2F580B7B45A6110CBADB0AC54C1CDAF544781486C4461D2169A73676BAB00BFBED4B148977CEE54B26B069943768AB11B5C0401C19AA73ABD0660D9EAA1CE0F93A5F653745911EC4AB1154E4A0C717CE347A571759A3E8BBFC973FFC755C9C7045699226F243C2B307B99F5C607DB33FE2BCD8BFA71A6B1EDFA28763EEFF0B3AFB3868CE419FF67CF651436DF87AC8799D264971301EF4B933BDBD2B8AE23ABFCBA7C9F9E8D4A7267FB8549F2479F41B917E72C493C24CEEF77F0147894DDF');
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
INSERT INTO "workflow_input" VALUES('18f6ecd2f1d785e8-2659cd4b2a9a','{"namedArgs":{},"positionalArgs":[1001,3]}',1700085491000);
INSERT INTO "workflow_input" VALUES('sync-1001-7dae98bd175d4f4191e415904528e724','{"namedArgs":{},"positionalArgs":[1001]}',1700085492000);
INSERT INTO "workflow_input" VALUES('sync-1002-c07125053ea6498fa2681508d97488eb','{"namedArgs":{},"positionalArgs":[1002]}',1700085492000);
INSERT INTO "workflow_input" VALUES('18f6ecd375895e87-b7de4169a8c3','{"namedArgs":{},"positionalArgs":[1001,3]}',1700085494000);
INSERT INTO "workflow_input" VALUES('sync-1001-03a37e7f52654f828daa2ee6defefc67','{"namedArgs":{},"positionalArgs":[1001]}',1700085499000);
INSERT INTO "workflow_input" VALUES('18f6ecd4ea31fbe0-43fbcad320ff','{"namedArgs":{},"positionalArgs":[1001,4]}',1700085500000);
INSERT INTO "workflow_input" VALUES('18f6ecd4eb55615b-e5065f0f5ec9','{"namedArgs":{},"positionalArgs":[1001,5]}',1700085500000);
INSERT INTO "workflow_input" VALUES('18f6ecd4ebfb5e8b-d11c7ddd0ff8','{"namedArgs":{},"positionalArgs":[1001,8]}',1700085500000);
INSERT INTO "workflow_input" VALUES('18f6ecd4ecf1d6fe-16eb6f0b16d7','{"namedArgs":{},"positionalArgs":[1001,5]}',1700085500000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('18f6ecd2f1d785e8-2659cd4b2a9a','null',NULL,1700085493000);
INSERT INTO "workflow_output" VALUES('sync-1002-c07125053ea6498fa2681508d97488eb','null',NULL,1700085493000);
INSERT INTO "workflow_output" VALUES('sync-1001-7dae98bd175d4f4191e415904528e724','null',NULL,1700085493000);
INSERT INTO "workflow_output" VALUES('18f6ecd375895e87-b7de4169a8c3','null',NULL,1700085494000);
INSERT INTO "workflow_output" VALUES('sync-1001-03a37e7f52654f828daa2ee6defefc67','null',NULL,1700085499000);
INSERT INTO "workflow_output" VALUES('18f6ecd4eb55615b-e5065f0f5ec9','null',NULL,1700085500000);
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
INSERT INTO "workflow_status" VALUES('18f6ecd2f1d785e8-2659cd4b2a9a','SUCCESS','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085491000,1700085493000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085492000,NULL,1,'1001/3',NULL,NULL,NULL,'portable_json',NULL,0,0,1700085493000,'null',NULL,NULL,0,'paddle-triage','0a17059c-fafe-48e2-8601-0e307d48dc57',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('sync-1001-7dae98bd175d4f4191e415904528e724','SUCCESS','sync_history',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085492000,1700085493000,'1',NULL,NULL,NULL,1,'history',NULL,NULL,NULL,1700085493000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1700085493000,'null',NULL,NULL,0,'paddle-triage','8f87f51e-b3d5-4cf4-890d-7236cf2de156',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('sync-1002-c07125053ea6498fa2681508d97488eb','SUCCESS','sync_history',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085492000,1700085493000,'1',NULL,NULL,NULL,1,'history',NULL,NULL,NULL,1700085493000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1700085493000,'null',NULL,NULL,0,'paddle-triage','662e780a-5eca-45d6-be40-f4c054097c39',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd375895e87-b7de4169a8c3','SUCCESS','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085494000,1700085494000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085494000,NULL,1,'1001/3',NULL,NULL,NULL,'portable_json',NULL,0,0,1700085494000,'null',NULL,NULL,0,'paddle-triage','fda30e8e-a8d2-46fa-bb72-3d6e4e050e4c',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('sync-1001-03a37e7f52654f828daa2ee6defefc67','SUCCESS','sync_history',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085499000,1700085499000,'1',NULL,NULL,NULL,1,'history',NULL,NULL,NULL,1700085499000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1700085499000,'null',NULL,NULL,0,'paddle-triage','3d91ca70-bb04-4c67-a823-c0e3ea1509e4',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd4ea31fbe0-43fbcad320ff','PENDING','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085500000,1700085500000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085500000,NULL,1,'1001/0',NULL,'87892f5c-1445-4382-b8d5-2a31925c7f8c',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'paddle-triage','0d4c50f1-29d7-4754-b1ee-1d5c9736b45e',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd4eb55615b-e5065f0f5ec9','SUCCESS','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,'local',1700085500000,1700085500000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1700085500000,NULL,1,'1001/1',NULL,NULL,NULL,'portable_json',NULL,0,0,1700085500000,'null',NULL,NULL,0,'paddle-triage','b2c0f2e3-bf38-4b48-99c0-568a6f475aae',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd4ebfb5e8b-d11c7ddd0ff8','ENQUEUED','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1700085500000,1700085500000,'1',NULL,NULL,NULL,0,'issues',NULL,NULL,NULL,NULL,NULL,1,'1001/0',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'paddle-triage','890a5956-b373-4da1-8a97-5cf0dc0416a1',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('18f6ecd4ecf1d6fe-16eb6f0b16d7','DELAYED','update_issue',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1700085500000,1700085500000,'1',NULL,NULL,NULL,0,'issues',NULL,NULL,NULL,NULL,NULL,1,'1001/1',NULL,NULL,NULL,'portable_json',1700085526596,0,0,NULL,'null',NULL,NULL,0,'paddle-triage','b38325c7-af52-4e52-aa1d-f0adc9fdd22d',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX triage_threads_by_revision ON triage_threads (history_id, revision, number);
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
