"""Moved to `smt/api/translator.py`."""

from smt.api.translator import Translator as Translator
