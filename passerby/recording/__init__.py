"""Recording a run as an MCAP file, and reading one back. docs/recording.md describes both."""

from passerby.recording.errors import RecordingError
from passerby.recording.reader import Recording
from passerby.recording.recorder import Recorder

__all__ = ["Recorder", "Recording", "RecordingError"]
