"""The language of personalities: triggers, conditions, steps and questions, parsed and checked."""
