"""The full-screen app.

A key runs a screen's action, which sends a request through `client.SessionClient`. The thread in
`worker.VoiceWorker` runs it on `session.RatingSession`, the only user of the `Voice`. The result
comes back with an immutable `SessionState`, which the main screen renders.
"""
