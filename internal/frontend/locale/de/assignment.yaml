# Forwarding, comments and questions
Add the comment: Kommentar hinzufügen
Ask a colleague: Rückfrage stellen
Colleague: Person
Colleagues: Rücksprache
Forward: Weiterleiten
Forward the task: Aufgabe weiterleiten
In place of {absent}.: In Vertretung für {absent}.
It moves to their inbox.: Sie wechselt in den Eingang dieser Person.
Read it: Lesen
Reply: Auf die Rückfrage antworten
Send the question: Rückfrage senden
Send the reply: Antwort senden
Something has been written about this task.: Zu dieser Aufgabe gibt es Anmerkungen.
They can reply. Who decides stays the same.: Die Person kann antworten. Wer entscheidet, ändert sich nicht.
This task is {whose}: Diese Aufgabe ist {whose}
This task was forwarded to {person}.: Diese Aufgabe wurde an {person} weitergeleitet.
Too few of the people who have an account can decide this. An admin can add them, or decide it.: Zu wenige Personen mit einem Konto können das entscheiden. Ein Admin kann sie anlegen oder selbst entscheiden.
Write a comment: Kommentar schreiben
You can reply below. Someone else decides.: Sie können unten antworten. Die Entscheidung trifft jemand anderes.
You decide this in place of {absent}.: Sie entscheiden das in Vertretung für {absent}.
You have a question from {people}.: Sie haben eine Rückfrage von {people}.
Your comment: Ihr Kommentar
Your question: Ihre Frage
Your reply: Ihre Antwort
forwarded to {person}: weitergeleitet an {person}
no reply yet: noch ohne Antwort
nobody can decide it: niemand kann entscheiden
those who may decide it: zur Wahl steht, wer entscheiden darf
waits for your reply: Rückfrage an Sie
"{person} asked {to}": "{person} hat {to} gefragt"
"{person} forwarded it to {to}": "{person} hat an {to} weitergeleitet"
"{person} replied to {to}": "{person} hat {to} geantwortet"

# Stand-ins
End it: Beenden
First day: Erster Tag
Last day: Letzter Tag
Name a stand-in: Vertretung benennen
Nobody has a stand-in.: Niemand hat eine Vertretung.
Now and planned: Laufend und geplant
On these days they get your questions and approvals too. Two approvals still take two people.: An diesen Tagen bekommt die Vertretung auch Ihre Fragen und Freigaben. Zwei Freigaben brauchen weiterhin zwei Personen.
Save the stand-in: Vertretung speichern
Stand-ins: Vertretungen
Who is away: Wer ist abwesend
Who stands in: Wer vertritt
"{person} stands in for {absent} from {from} to {until}.": "{person} vertritt {absent} vom {from} bis zum {until}."

message.asks_oneself: Sie können sich nicht selbst fragen
message.bad_day: geben Sie den ersten und den letzten Tag an
message.days_reversed: der letzte Tag kann nicht vor dem {earliest:date} liegen
message.forward_refused: "{to} darf diese Aufgabe nicht entscheiden; eine Rückfrage ist möglich"
message.own_stand_in: "{person} kann sich nicht selbst vertreten"
message.person_excluded: laut Ablauf darf {person} das nicht entscheiden; bitten Sie eine andere Person
message.remark_empty: der Text ist leer
message.remark_too_long: der Text darf höchstens {limit} Zeichen haben
message.run_hidden_from: "{to} darf diesen Vorgang nicht sehen; wählen Sie eine andere Person"
message.stand_in_without_role: "{person} hat keine Rolle und kann daher nicht vertreten"
message.task_for_others: diese Aufgabe ist nicht für {person}
message.unknown_stand_in: diese Vertretung ist schon beendet
message.unknown_user: es gibt kein Konto {person:q}
