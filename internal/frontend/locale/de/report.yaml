A model, no person: Mit Modell, ohne Mensch
A person: Mit einem Menschen
"Calls of a model without a price, whose cost is missing here: {count}": "Aufrufe eines Modells ohne Preis, deren Kosten hier fehlen: {count}"
Cost: Kosten
Days: Tage
Done by: Erledigt durch
Median time: Dauer (Median)
No model, no person: Ohne Modell und Mensch
No run has begun in these days.: In diesen Tagen hat kein Vorgang begonnen.
Retries: Wiederholungen
Step: Schritt
Steps and advice: Schritte und Empfehlungen
"This includes what the open runs have used so far: {tokens} tokens, cost {cost}.": "Darin enthalten ist, was die offenen Vorgänge bisher verbraucht haben: {tokens} Tokens, Kosten {cost}."
Times: Anzahl
Tokens: Tokens
Writes recovered: Geklärte Einträge
over {cost}: über {cost}
runs a day, up to {count}: Vorgänge pro Tag, bis zu {count}
unknown: unbekannt
"{ended} ended, {open} open": "{ended} beendet, {open} offen"
"{number}%": "{number}\u00a0%"
"{share} by shortcut": "{share} über die Abkürzung"
"{untouched} untouched, {model} with a model, {person} with a person, {failed} failed, {cancelled} cancelled": "{untouched} von selbst, {model} mit Modell, {person} mit einem Menschen, {failed} fehlgeschlagen, {cancelled} abgebrochen"
