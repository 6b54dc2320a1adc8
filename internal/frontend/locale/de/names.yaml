running: Läuft
waiting: Wartet
completed: Erledigt
failed: Fehlgeschlagen
cancelled: Abgebrochen
approval: Freigabe
question: Frage
unknown_write: Unklarer Eintrag
blocked: Blockiert
incident: Störung
operator: Betrieb
done: Erledigt
skipped: Übersprungen
stopped: Gestoppt
rejected: Abgelehnt
handled: Fehler abgefangen

approved: Freigegeben
data: Daten
file: Datei
found: Gefunden
outcome: Ergebnis
reason: Begründung
result: Ergebnis
summary: Zusammenfassung
