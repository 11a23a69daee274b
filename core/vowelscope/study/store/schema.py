"""The tables of a study. A change to them needs a new FORMAT and a migration."""

FORMAT = 2

_OF_RECORDING = "recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE"
_OF_PERSON = "person TEXT NOT NULL REFERENCES people ON DELETE CASCADE"

TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT",
    "cards": "model TEXT PRIMARY KEY, card TEXT",
    "experiments": "number INTEGER PRIMARY KEY, kind TEXT, result TEXT",
    "people": "key TEXT PRIMARY KEY, code TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, sex TEXT, named INTEGER NOT NULL",
    "recordings": """
        key TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, file_id TEXT NOT NULL COLLATE NOCASE,
        person TEXT NOT NULL REFERENCES people, labels TEXT NOT NULL, revision INTEGER NOT NULL,
        file TEXT NOT NULL, duration_s REAL NOT NULL, provenance TEXT NOT NULL""",
    "analyses": f"""
        {_OF_RECORDING}, model TEXT NOT NULL, overview TEXT, details TEXT, vowel_means BLOB, PRIMARY KEY (recording)""",
    "scorings": f"""
        {_OF_RECORDING}, model TEXT NOT NULL, details TEXT, window_moments BLOB, window_sample BLOB,
        PRIMARY KEY (recording, model)""",
    "annotations": f"""
        {_OF_RECORDING}, voice TEXT, start_s REAL, end_s REAL, excluded INTEGER, note TEXT,
        PRIMARY KEY (recording, voice, start_s, end_s)""",
    "events": f"{_OF_PERSON}, date TEXT, text TEXT, PRIMARY KEY (person, date, text)",
    "baselines": f"{_OF_RECORDING}, {_OF_PERSON}, PRIMARY KEY (recording)",
    "sources": f"key TEXT PRIMARY KEY, {_OF_RECORDING}",
    "tables": f"{_OF_RECORDING}, name TEXT, parquet BLOB, PRIMARY KEY (recording, name)",
    "clips": f"{_OF_RECORDING}, turn INTEGER, audio BLOB, PRIMARY KEY (recording, turn)",
}

STATEMENTS = (
    *(f"CREATE TABLE IF NOT EXISTS {name} ({columns})" for name, columns in TABLES.items()),
    "CREATE INDEX recordings_of_person ON recordings (person)",
    "CREATE INDEX sources_of_recording ON sources (recording)",
)
