"""One of every message, as it stands on the wire."""

ROOM = "K7QM2XRF"
CUP = "TK7QM2XR"
NAMED = {"player": "q3v8", "name": "north"}
PERSON = {"player": "q3v8", "name": "north", "bot": None, "rating": 1500}
STANDING = {
    "player": "q3v8",
    "name": "north",
    "rating": 1658,
    "provisional": True,
    "wins": 1,
    "losses": 0,
    "rank": 1,
}
LINE = {"name": "north", "text": "gg 🎲", "player": "q3v8", "number": 1}
MOVES = [
    {"kind": "flip", "face": 2},
    {"kind": "play", "face": 5},
    {"kind": "play", "face": 5, "locked": True},
    {"kind": "take", "faces": []},
    {"kind": "take", "faces": [1, 2]},
    {"kind": "ready"},
    {"kind": "bet", "bet": "place", "number": "6", "amount": 12},
    {"kind": "remove", "bet": "red"},
    {"kind": "repeat"},
    {"kind": "rebuy"},
]
REQUESTS = [
    {"type": "hello", "protocol": 1, "name": "北", "token": "t", "password": "p"},
    {"type": "quick_match"},
    {"type": "quick_match", "game": "flip", "options": {"target": 10}},
    {"type": "create", "game": "flip", "private": True, "options": {"dice": 3, "bot": "easy", "clock": 300}},
    {"type": "create", "game": "roulette", "options": {"european": True}},
    {"type": "create", "game": "craps", "options": {"maximum": 500}},
    *({"type": "move", "room": ROOM, "seq": 12, "move": move} for move in MOVES),
    {"type": "chat", "room": ROOM, "text": "good luck"},
    {"type": "add_bot", "room": ROOM, "level": "perfect"},
    *(
        {"type": kind, "room": ROOM}
        for kind in ("join", "watch", "leave", "resign", "claim", "rematch", "get_transcript", "get_guide")
    ),
    {"type": "get_preview", "room": ROOM},
    {"type": "decline_rematch", "room": ROOM, "id": "a"},
    {"type": "rename", "name": "nord"},
    {"type": "link_device"},
    {"type": "get_devices"},
    {"type": "sign_out", "device": "first"},
    {"type": "set_away", "away": True},
    {"type": "get_lobby", "page": 2, "follow": True},
    {"type": "get_leaderboard", "page": 1},
    {"type": "get_record", "player": "q3v8"},
    {"type": "get_history", "page": 3},
    {"type": "create_tournament", "name": "Cup", "format": "swiss", "rounds": 3, "options": {"target": 20}},
    *({"type": f"{verb}_tournament", "code": CUP} for verb in ("join", "leave", "start", "end", "export")),
    {"type": "get_tournament", "code": CUP, "follow": True},
    {"type": "get_players", "page": 2, "name": "ann", "follow": True},
    {"type": "challenge", "player": "q3v8", "options": {"target": 10}},
    {"type": "decline_challenge", "room": ROOM},
    {"type": "block", "player": "q3v8"},
    {"type": "unblock", "player": "q3v8"},
    {"type": "get_blocked"},
    {"type": "get_analysis", "position": "12*6/3*45/1123", "seat": 1},
    {"type": "get_hint", "room": ROOM, "move": MOVES[0]},
    {"type": "get_bot_turn", "position": "1/6/12/2", "level": "7"},
    {"type": "get_review", "room": ROOM},
    {"type": "get_replay", "room": ROOM, "game": 2},
    {"type": "take_back", "room": ROOM, "seq": 12},
    {"type": "get_puzzle", "skip": True},
    {"type": "puzzle_move", "position": "1/6/12/2", "move": MOVES[3]},
    {"type": "get_progress"},
    {"type": "get_lesson"},
]
STATE = {
    "type": "state",
    "room": ROOM,
    "seq": 12,
    "status": "playing",
    "seats": [
        {"player": "q3v8", "name": "north", "online": True},
        {"player": "m1c5", "name": "south", "online": False},
    ],
    "game": {
        "kind": "flip",
        "phase": "change",
        "number": 1,
        "target": 50,
        "scores": [0, 0],
        "to_act": 1,
        "hands": [[{"face": 2, "locked": False}], [{"face": 5, "locked": True}]],
        "middle": [1, 4],
        "played": 4,
        "winner": None,
        "legal": [{"kind": "take", "faces": []}, {"kind": "take", "faces": [1]}],
        "last": {"seat": 0, "move": {"kind": "play", "face": 4, "locked": False}},
    },
    "clock": {"left": [59.5, 60.0], "running": 1},
    "claim": {"against": 1, "left": 42.0},
}
LISTED = {
    "room": ROOM,
    "kind": "flip",
    "status": "waiting",
    "options": {"target": 50},
    "players": [PERSON],
    "joinable": True,
}
PAST = {
    "room": ROOM,
    "players": [PERSON, PERSON],
    "scores": [50, 3],
    "winner": 0,
    "reason": "points",
    "rated": True,
    "ended": 1798166081,
}
OFFER = {"bet": "red", "title": "Red", "pays": "1:1", "fee": 0, "edge": 0.0526, "exact_edge": "1/19"}
BOARD = {"position": "5*/26/14/4", "game": STATE["game"]}
FRAME = BOARD | {"caption": "A plays B's 4.", "value": 3}
PROGRESS = {
    "bot_level": 3,
    "puzzle_grade": 2,
    "tried": 0,
    "solved": 0,
    "streak": 0,
    "own_waiting": 0,
    "text": "t",
}
NAMES = ["north", "south"]
OTHER = {"player": "q3v8", "name": "Abacus", "program": True}
REPLIES = [
    {"type": "analysis", **BOARD, "value": -3, "moves": {"take 1": -3}, "text": "t", "choices": []},
    {
        "type": "hint",
        "position": "1/2/-",
        "move": MOVES[0],
        "text": "t",
        "value": 1,
        "throws_win": False,
        "line": [FRAME],
    },
    {"type": "bot_turn", "level": "7", "frames": [FRAME]},
    {"type": "replay", "room": ROOM, "names": NAMES, "game": 1, "games": 1, "frames": [FRAME]},
    {"type": "review", "room": ROOM, "names": NAMES, "seat": 0, "games": [], "worst": [], "summary": ["t"]},
    {"type": "progress", **PROGRESS},
    {
        "type": "puzzle",
        **BOARD,
        "status": "open",
        "grade": 2,
        "own": False,
        "text": "t",
        "frames": [],
        "progress": {"type": "progress", **PROGRESS},
    },
    {"type": "lesson", "names": NAMES, "steps": [], "closing": "t"},
    {
        "type": "welcome",
        "protocol": 1,
        "player": "q3v8",
        "name": "north",
        "token": "t",
        "rooms": [ROOM],
        "finished": [],
    },
    STATE,
    {"type": "error", "code": "stale", "message": "Look again."},
    {"type": "chat", "room": ROOM, **LINE},
    {"type": "recent_chat", "room": ROOM, "lines": [LINE]},
    {"type": "left", "room": ROOM},
    {"type": "done", "id": 7},
    {"type": "renamed", "name": "nord"},
    {"type": "device_code", "code": "48210-93755-21736", "seconds": 600},
    {
        "type": "devices",
        "devices": [{"device": "first", "label": "", "added": None, "seen": 1, "current": True}],
    },
    {"type": "preview", **LISTED, "private": True, "rated": True},
    {"type": "transcript", "room": ROOM, "lines": ["Flip transcript, version 1", ""]},
    {"type": "lobby", "page": 1, "more": False, "total": 1, "rooms": [LISTED]},
    {"type": "leaderboard", "page": 1, "more": True, "players": [STANDING]},
    {"type": "record", **STANDING},
    {"type": "history", "page": 1, "more": False, "matches": [PAST]},
    {
        "type": "tournament",
        "code": CUP,
        "seq": 4,
        "name": "Cup",
        "format": "swiss",
        "status": "playing",
        "round": 1,
        "rounds": 3,
        "organiser": NAMED,
        "options": {},
        "wait": 120.0,
        "tiebreak": "t",
        "byes": [NAMED],
        "standings": [dict(NAMED, rank=1, points=1, played=0, tiebreak=0, margin=-2, withdrawn=False)],
        "tables": [
            {"players": [NAMED, NAMED], "room": ROOM, "finished": False}
            | {"winner": None, "scores": None, "reason": None}
        ],
    },
    {"type": "tournament_csv", "code": CUP, "lines": ["rank,name", "1,north"]},
    {"type": "players", "page": 1, "more": False, "total": 1, "players": [{**OTHER, "doing": "free"}]},
    {"type": "challenges", "received": [{**OTHER, "room": ROOM, "options": {"target": 10}}], "sent": []},
    {"type": "blocked", "players": [OTHER]},
    {"type": "guide", "room": ROOM, "game": {"offers": [OFFER]}},
]
