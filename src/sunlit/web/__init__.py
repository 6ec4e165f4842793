"""The reviewers' workbench and the HTTP API. Both only call operations of the workspace.

Pages are read with GET and drawn on the server. Every change, from a page or from a script, goes
through the API. `sunlit.web.serving.serve` starts it all.
"""
