"""The full-screen modes, as one Textual app: play, the pad, the tutor, replay and practice."""
