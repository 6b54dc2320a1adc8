# Around every page
Actions: Aktionen
All: Alle
An edit of the project has faults. The last good version is in use.: Eine Änderung am Projekt hat Fehler. Die letzte gute Version bleibt in Gebrauch.
Back to the inbox: Zurück zum Eingang
Bridle does not answer, so this page may be out of date. It keeps trying.: Bridle antwortet nicht, daher ist diese Seite vielleicht veraltet. Sie versucht es weiter.
Details: Einzelheiten
Filter: Filtern
Inbox: Eingang
Main: Hauptmenü
More: Weitere
"No": Nein
"None": Keine
Pages: Seiten
Previous: Zurück
Report: Bericht
Runs: Vorgänge
Search: Suche
Sign in: Anmelden
Sign out: Abmelden
Skip to the content: Zum Inhalt
Start: Starten
That did not work: Das hat nicht geklappt
Workflow: Ablauf
"Yes": Ja
Your sign-in has ended, so this page may be out of date.: Ihre Anmeldung ist abgelaufen, daher ist diese Seite vielleicht veraltet.
model: Modell
Only the API has these.: Diese hat nur die API.
"… and {count} more": "… und {count} weitere"

# The inbox
Everyone's: Die von allen
Kind: Art
Mine: Meine
Mine, overdue: Meine, überfällig
No task here.: Hier ist keine Aufgabe.
See everyone's: Die von allen ansehen
Show: Anzeigen
"approvals lacking: {count}": "fehlende Freigaben: {count}"
by {date} for {gain}: "{gain} bis {date}"
due {date}: fällig am {date}
expires {time}: verfällt am {time}
for {roles}: für {roles}
overdue since {date}: überfällig seit {date}
too late for {gain}: zu spät für {gain}
"{count} open, the soonest due first.": "{count} offen, die dringendste zuerst."

# A task
A model had a hand in this run, and a document can mislead it. Its words are marked.: An diesem Vorgang war ein Modell beteiligt, und ein Dokument kann es täuschen. Seine Angaben sind markiert.
Answer: Antworten
"Approvals needed: {count}": "Nötige Freigaben: {count}"
Approve: Freigeben
Approve with these changes: Mit diesen Änderungen freigeben
Change something first: Zuerst etwas ändern
Changed: Geändert
Could land until: Konnte ankommen bis
Decision: Entscheidung
Earlier approvals no longer count.: Frühere Freigaben zählen dann nicht mehr.
Enter in a field decides nothing: Die Eingabetaste in einem Feld entscheidet nichts
Exactly this is sent once it is approved.: Genau das wird nach der Freigabe gesendet.
From: Von
Give up: Aufgeben
Go on: Fortfahren
It did not happen; send it: Es ist nicht geschehen; senden
It happened: Es ist geschehen
Key: Schlüssel
Look up: Nachschlagen
Nothing needs to be done. The next try is at {time}, and this closes once the step gets through.: Es ist nichts zu tun. Der nächste Versuch ist am {time}, und die Aufgabe schließt sich, sobald er gelingt.
Nothing was undone. The run stands at this step until you decide.: Nichts wurde rückgängig gemacht. Der Vorgang steht an diesem Schritt, bis Sie entscheiden.
Reason: Begründung
Reject: Ablehnen
Sent as: Gesendet als
Skip it: Überspringen
Skip the step: Den Schritt überspringen
The check: Die Prüfung
The run goes on as if the step had given this result. It makes no write for it.: Der Vorgang geht weiter, als hätte der Schritt dieses Ergebnis gehabt. Er trägt dafür nichts ein.
The send: Das Senden
The step is tried as the workflow has it today. Giving up fails the run, and undoes its writes if the workflow says so.: Der Schritt wird so versucht, wie der Ablauf ihn heute vorsieht. Wer aufgibt, lässt den Vorgang fehlschlagen; seine Einträge werden zurückgenommen, wenn der Ablauf das vorsieht.
This task has expired.: Diese Aufgabe ist abgelaufen.
This task is no longer open.: Diese Aufgabe ist nicht mehr offen.
"To": Auf
Try the step again: Den Schritt noch einmal versuchen
What is known: Was bekannt ist
What the agent did: Was der Agent getan hat
What was found: Was festgestellt wurde
What you can look up: Was Sie nachschlagen können
Why you are asked: Warum Sie gefragt werden
You have approved what you can. It needs another person now.: Sie haben freigegeben, was Sie können. Jetzt ist eine weitere Person nötig.
chosen by a model: von einem Modell gewählt
needed to give up: nötig zum Aufgeben
needed to reject: nötig zum Ablehnen
not {people}: nicht {people}
since {time}: seit {time}

# Forms
Drop files here. Each gets a run of its own.: Dateien hier ablegen. Jede bekommt einen eigenen Vorgang.
Fill this in.: Bitte ausfüllen.
More rows: Weitere Zeilen
One on each line: Eine Angabe je Zeile
Row {number}: Zeile {number}
The list to choose from cannot be read just now.: Die Auswahlliste lässt sich gerade nicht lesen.
This can be read in two ways. Write {whole} or {fraction}.: Das lässt sich auf zwei Arten lesen. Schreiben Sie {whole} oder {fraction}.
This does not have the form that is needed here.: Das hat nicht die Form, die hier nötig ist.
This is not a number. Write it like {example}.: Das ist keine Zahl. Schreiben Sie sie wie {example}.
This must be JSON like {sketch}.: Das muss JSON sein, wie {sketch}.
This must be a whole number.: Das muss eine ganze Zahl sein.
This number is too large or too small.: Diese Zahl ist zu groß oder zu klein.
optional: optional

# Documents and views
A page of {file}: Eine Seite von {file}
Attachment: Anhang
Text: Text
Drop files here.: Dateien hier ablegen.
Documents: Dokumente
Waits for {people}: Wartet auf {people}
Parts of other workflows: Teile anderer Abläufe
No row here.: Hier ist keine Zeile.
Save all rows as CSV: Alle Zeilen als CSV speichern
Save the original: Original speichern
The file as it came: Die Datei, wie sie kam
The original has {count} more pages.: Das Original hat {count} weitere Seiten.

# Runs
A retry keeps the answers that were given, and repeats no write.: Eine Wiederholung behält die gegebenen Antworten und trägt nichts doppelt ein.
Cancel it, and undo nothing: Abbrechen und nichts zurücknehmen
Cancel the run: Den Vorgang abbrechen
Cancel this run: Diesen Vorgang abbrechen
Decisions: Entscheidungen
Finished steps are not done again, and open tasks stay. Where that is not safe, the run stays as it is.: Erledigte Schritte werden nicht wiederholt, und offene Aufgaben bleiben. Wo das nicht sicher ist, bleibt der Vorgang, wie er ist.
Input: Eingabe
Move it to version {version}: Auf Version {version} umstellen
No run here.: Hier ist kein Vorgang.
Number, name, file…: Nummer, Name, Datei…
Outcome: Ausgang
Result: Ergebnis
Retry: Wiederholen
Retry, and ask everything again: Wiederholen und alles neu fragen
Start a run: Einen Vorgang starten
Status: Status
The project has no workflows.: Das Projekt hat keine Abläufe.
The workflow has changed since this run began: Der Ablauf hat sich seit dem Beginn dieses Vorgangs geändert
"These runs have started all the same:": "Diese Vorgänge sind trotzdem gestartet:"
"Waits for a person:": "Wartet auf eine Person:"
"Waits for: {event} ({key}).": "Wartet auf: {event} ({key})."
"Waits for: {event} ({key}). If nothing comes, the next step is at {time}.": "Wartet auf: {event} ({key}). Kommt nichts, folgt der nächste Schritt am {time}."
Waits until {time}.: Wartet bis {time}.
Writes under way are settled first, and undone if the workflow says so.: Laufende Einträge werden zuerst geklärt und zurückgenommen, wenn der Ablauf das vorsieht.
You have no role, and so can only look.: Sie haben keine Rolle und können daher nur lesen.
Your decision is recorded.: Ihre Entscheidung ist festgehalten.
from another run: aus einem anderen Vorgang
started {time} by {person}: gestartet am {time} von {person}

# A run's steps
A tool's result: Ergebnis eines Werkzeugs
Arguments: Argumente
Calls: "Ruft auf:"
"Images: {count}": "Bilder: {count}"
Standing instructions: Ständige Anweisungen
The path taken: Der genommene Weg
The steps: Die Schritte
This run has ended long ago, and its data has been erased.: Dieser Vorgang ist seit Langem beendet, und seine Daten wurden gelöscht.
Timeline: Verlauf
Told to the model: Dem Modell gesagt
Transcript: Protokoll
What the model had before it at this turn, and what it said.: Was dem Modell in dieser Runde vorlag und was es gesagt hat.
at {step}: bei {step}
attempt {number}: Versuch {number}
cost {cost}: Kosten {cost}
fixed: fest
model or agent: Modell oder Agent
"model turns: {count}": "Runden des Modells: {count}"
no model call: kein Modell aufgerufen
person: Person
version {version}: Version {version}
write: Eintrag
"{input} + {output} tokens": "{input} + {output} Tokens"

# Trouble
A limit was reached.: Eine Grenze wurde erreicht.
A permission or a secret is missing.: Eine Berechtigung oder ein Zugangsschlüssel fehlt.
A result did not pass its check.: Ein Ergebnis hat seine Prüfung nicht bestanden.
A step could not be done.: Ein Schritt ließ sich nicht ausführen.
Another system has refused it.: Ein anderes System hat es abgelehnt.
Another system is busy or does not answer.: Ein anderes System ist ausgelastet oder antwortet nicht.
Something that the run needs was not found.: Etwas, das der Vorgang braucht, wurde nicht gefunden.
Something went wrong, and the worker's log says what. Look at the run before you try again.: Etwas ist schiefgegangen, und das Protokoll des Workers sagt, was. Sehen Sie sich den Vorgang an, bevor Sie es noch einmal versuchen.
The facts have changed since it was decided.: Die Lage hat sich seit der Entscheidung geändert.
The policy does not allow it.: Die Richtlinie erlaubt es nicht.
