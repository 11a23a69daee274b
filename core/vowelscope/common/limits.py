"""The largest inputs that Vowelscope takes. Anything larger is refused before the work starts."""

AUDIO_HOURS = 4
TABLE_ROWS = 200_000
TEXT_BYTES = 50 * 2**20
ARCHIVE_BYTES = 20 * 2**30
ARCHIVE_FILES = 20_000
VISITOR_AUDIO_S = 5 * 60
VISITOR_UPLOAD_MB = 25
VISITOR_RECORDINGS = 3
VISITOR_HELD_MB = 100
DEMO_HELD_MB = 1000
