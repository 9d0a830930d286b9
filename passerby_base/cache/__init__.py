"""The cache on disk, of compiled code, meshes, speech, shared worlds' files and the font index.

Whatever goes wrong with it costs time and one line of notice. Compiled functions reach it through
`passerby_base.jit`.
"""

from passerby_base.cache.entries import Cache
from passerby_base.cache.folder import cache_folder
from passerby_base.cache.sources import fingerprint

__all__ = ["Cache", "cache_folder", "fingerprint"]
