message.agent_asks: "Ein Agent fragt das bei dieser Arbeit: {goal:text}"
message.agent_question: "{question}"
message.agent_write: Ein Agent möchte das eintragen.
message.approve_call: "Freigeben: {tool:name}"
message.ask_step: "{title:text}"
message.titled_step: "{title:text}"
message.do_step: "{goal:text}"
message.did_write_happen: "Ist das geschehen? {tool:name}"
message.does_write_stand: "Gilt das noch? {tool:name}"
message.step_failed: Ein Schritt ist fehlgeschlagen, und der Vorgang ist angehalten
message.step_met_outage: Ein anderes System ist gestört, und der Vorgang versucht es von selbst wieder
message.permission_lacking: Eine Berechtigung oder ein Zugangsschlüssel fehlt
message.undo_failed: "Das ließ sich nicht rückgängig machen: {tool:name}"
message.no_model: Es ist kein Modell eingerichtet, daher übernimmt ein Mensch diesen Schritt.
message.rule_reason: "{text:text}"
message.rule_says_so: Die Richtlinie verlangt es.
message.rule_says_so_when: Die Richtlinie verlangt es.
message.send_unanswered: Es wurde gesendet und nicht eindeutig beantwortet, und keine Prüfung kann es klären. Es wird erst wiederholt, wenn Sie es sagen.
message.cost_limit: Die Kostengrenze von {cost:number} ist erreicht.
message.time_limit: Die Zeitgrenze von {duration} ist erreicht.
message.token_limit: Die Grenze von {tokens} Tokens ist erreicht.
message.turn_limit: Die Grenze von {turns} Runden ist erreicht.
message.useless_replies: Das Modell hat {count} unbrauchbare Antworten in Folge gegeben.
message.model_refused: "Das Modell hat abgelehnt: {text}"

message.approved: freigegeben von {person}
message.rejected: abgelehnt von {person}
message.answered: beantwortet von {person}
message.marked_applied: als geschehen vermerkt von {person}
message.marked_not_applied: als nicht geschehen vermerkt von {person}
message.resumed: fortgesetzt von {person}
message.step_skipped: übersprungen von {person}
message.given_up: aufgegeben von {person}
message.retried: wiederholt von {person}
message.retried_anew: neu begonnen von {person}

message.call_rejected: abgelehnt von {person}
message.question_rejected: "{title:q} wurde abgelehnt von {person}"
message.call_denied: "die Richtlinie erlaubt das nicht. {why:text}"
message.cancelled: abgebrochen von {person}
message.cancelled_without_undo: abgebrochen von {person}, ohne etwas rückgängig zu machen
message.run_cancelled: der Vorgang wurde abgebrochen
message.task_expired: niemand hat {title:q} innerhalb von {duration} entschieden
message.fail_step: "{text:text}"
message.go_tool_failed: "{cause}"
message.go_tool_refused: "{text}"
message.rules_missed: "{sentences:text}"

message.already_approved: Sie haben freigegeben, was Sie können; jetzt ist eine weitere Person nötig
message.arguments_fixed: ein Feld wurde geändert, das sich hier nicht ändern lässt
message.condition_fails: das besteht die Prüfung dieses Schritts nicht
message.condition_fails_for: das besteht die Prüfung dieses Schritts nicht
message.decision_unfit: im Formular fehlt etwas oder hat die falsche Form
message.input_unfit: im Formular fehlt etwas oder hat die falsche Form
message.fields_unfit: bitte berichtigen Sie die markierten Felder
message.person_barred: laut Richtlinie darf {person} das nicht entscheiden; bitten Sie eine andere Person
message.task_decided: "diese Aufgabe ist schon erledigt: {decision:text}"
message.task_for_other_role: diese Aufgabe ist für die Rolle {roles}, die {person} nicht hat
message.task_has_expired: diese Aufgabe ist abgelaufen
message.task_withdrawn: diese Aufgabe ist nicht mehr offen
message.no_role: "{person} hat keine Rolle und kann daher nur lesen"
message.role_needed: dafür ist die Rolle {role} nötig, die {person} nicht hat
message.reason_needed: geben Sie einen Grund für die Ablehnung an
message.form_too_large: das sind über {megabytes} MB auf einmal; senden Sie weniger
message.form_incomplete: das Formular kam nicht vollständig an; senden Sie es noch einmal
message.upload_too_large: "{file} ist größer als {megabytes} MB, daher wurde nichts gestartet"
message.several_file_fields: nur ein Feld kann mehrere Dateien haben, mit einem Vorgang je Datei
message.earlier_run_not_done: die übrigen Dateien müssen auf den Vorgang {run} warten; senden Sie dieselben Dateien noch einmal
message.run_ended: der Vorgang ist schon beendet
message.unknown_page: diese Seite gibt es nicht
message.unknown_run: es gibt keinen Vorgang {run:q}
message.unknown_task: es gibt keine Aufgabe {task:q}
message.unknown_file: diese Datei gibt es nicht
message.view_too_long: das sind über {rows} Zeilen; grenzen Sie die Liste mit den Filtern ein

# Messages that a workflow has put into a text of its own.
approved by ${person}: freigegeben von ${person}
rejected by ${person}: abgelehnt von ${person}
answered by ${person}: beantwortet von ${person}
decided by ${person}; the rest is erased: entschieden von ${person}; alles Weitere ist gelöscht
message.erased: nach Ablauf der Aufbewahrungsfrist gelöscht
'"${title}" was rejected by ${person}': „${title}“ wurde abgelehnt von ${person}
