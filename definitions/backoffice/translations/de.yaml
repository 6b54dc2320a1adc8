# The project's texts in German. A key is a name, a text, or the code of a finding.
# In a text, ${…} stands for whatever varies.

# Workflows, roles and tools
invoice-check: Rechnungsprüfung
invoice-entry: Rechnungserfassung
invoice-export: Buchungsexport
books-import: Stammdatenimport
invoice-intake: Rechnungseingang
invoice-mending: Rechnungsklärung
invoice-coding: Kontierung
invoice-owners: Sachliche Prüfung
invoice-rejection: Zurückweisung
lists-import: Listenimport
books.set_accounts: Bankkonten von Lieferanten ändern
books.set_list: Eine Liste ersetzen
Take the invoices out of a mail (.eml) or a ZIP archive, and start a check of each.: Die Rechnungen aus einer Mail (.eml) oder einem ZIP-Archiv nehmen und jede prüfen.
Import the accounts, cost centres, tax keys or standing orders from a CSV or xlsx file. It replaces the list that was there.: Konten, Kostenstellen, Steuerschlüssel oder Daueraufträge aus CSV oder xlsx übernehmen. Die bisherige Liste wird ersetzt.
dunning: Mahnlauf
dunning-item: Mahnung
delivery-time: Lieferzeit
interface-migration: Schnittstellenumstellung
accounting: Buchhaltung
purchasing: Einkauf
controller: Controlling
cfo: Finanzleitung
sales: Vertrieb
books.post: Eine Rechnung zur Zahlung buchen
books.import: Stammdaten übernehmen
books.remind: Eine Mahnung in den Postausgang legen
books.correspondence: Notizen des Einkaufs zum Lieferanten
books.orders: Die Bestellungen
shop.restart_import: Einen Import neu starten
shop.import_log: Das Importprotokoll
shop.settings: Die Einstellungen des Shops
Check a supplier's invoice against the order and the goods received, and post it.: Eine Eingangsrechnung mit Bestellung und Wareneingang abgleichen und buchen.
Hand the invoices that were posted since the last export to accounting, as a DATEV batch and as plain CSV.: Die seit dem letzten Export gebuchten Rechnungen als DATEV-Stapel und als CSV übergeben.
Import suppliers, bank accounts, order lines or goods receipts from a CSV or xlsx file. Importing it again changes nothing.: Lieferanten, Bankkonten, Bestellpositionen oder Wareneingänge aus CSV oder xlsx übernehmen. Ein zweiter Import ändert nichts.
Three reminders over three weeks for one item, until its payment arrives.: Drei Mahnungen in drei Wochen für einen Posten, bis seine Zahlung eingeht.
Start reminders for every overdue item that has none yet. Run it daily.: Für jeden überfälligen Posten ohne Mahnung eine beginnen. Täglich ausführen.
Find out why the shop shows another delivery time than the ERP plans, and fix it if an import is the cause.: Klären, warum der Shop eine andere Lieferzeit zeigt als das ERP plant, und es beheben, wenn ein Import die Ursache ist.
Move the shop's interfaces to version 2 of the ERP, with a shift, a test and a commit for each.: Die Schnittstellen des Shops auf Version 2 des ERP umstellen, jede mit Test und Commit.
Summarise or translate a text. One model call, chosen by the kind of task, and no loop.: Einen Text zusammenfassen oder übersetzen.

# Titles and summaries
Invoice ${number} from ${supplier}: Rechnung ${number} von ${supplier}
Approve invoice ${number} from ${supplier} for ${total}: Freigabe der Rechnung ${number} von ${supplier} über ${total}
Post invoice ${number} from ${supplier} for ${total}?: "Buchen: Rechnung ${number} von ${supplier} über ${total}?"
Should invoice ${number} from ${supplier} be paid, though it differs from order ${order}?: Soll die Rechnung ${number} von ${supplier} bezahlt werden, obwohl sie von der Bestellung ${order} abweicht?
Pay invoice ${number} from ${supplier}, against the agent's advice?: Die Rechnung ${number} von ${supplier} gegen den Rat des Agenten bezahlen?
Waits for the goods of order ${order}, until ${day}.: Wartet bis ${day} auf die Ware der Bestellung ${order}.
Key in the invoice ${file}: Die Rechnung ${file} erfassen
Posted ${number} from ${supplier}.: "Gebucht: ${number} von ${supplier}."
Refused ${invoice}: "Abgewiesen: ${invoice}"
Import of ${file}: Import von ${file}
Approve the import of ${file}: Freigabe des Imports von ${file}
Say what ${file} holds. The answer is kept for all files with its header.: Was enthält ${file}? Die Antwort gilt für alle Dateien mit dieser Kopfzeile.
Is ${file} read as it should be? If not, you can map it again.: Wird ${file} richtig gelesen? Wenn nicht, können Sie die Spalten neu zuordnen.
"nothing of ${file} was imported: ${faults}": "nichts aus ${file} wurde übernommen: ${faults}"
"Imported suppliers: ${count}.": "Übernommene Lieferanten: ${count}."
"Imported bank accounts: ${count}.": "Übernommene Bankkonten: ${count}."
"Imported orders: ${count}.": "Übernommene Bestellpositionen: ${count}."
"Imported receipts: ${count}.": "Übernommene Wareneingänge: ${count}."
"Changed accounts: ${count}.": "Geänderte Konten: ${count}."
"Changed blocks: ${count}.": "Geänderte Sperren: ${count}."
"Warnings: ${count}.": "Warnungen: ${count}."
Export of ${day}: Export vom ${day}
"Exported invoices: ${count}.": "Exportierte Rechnungen: ${count}."
No invoice is waiting to be exported.: Keine Rechnung wartet auf den Export.
Reminders for ${number}: Mahnungen für ${number}
Approve reminder ${level} to ${customer}: Freigabe der Mahnung ${level} an ${customer}
Waits for the payment of ${number}.: Wartet auf die Zahlung von ${number}.
"${number} is paid.": "${number} ist bezahlt."
"${number} is still unpaid after the reminders.": "${number} ist nach den Mahnungen noch offen."
"${count} overdue, ${new} of them new.": "${count} überfällig, davon ${new} neu."
Delivery time of article ${number}: Lieferzeit des Artikels ${number}
The shop shows ${shown} days for article ${number}, but the ERP plans ${planned}. Find the cause.: Der Shop zeigt ${shown} Tage für den Artikel ${number}, das ERP plant aber ${planned}. Finden Sie die Ursache.
The shop and the ERP both say ${days} days.: Shop und ERP nennen beide ${days} Tage.
Approve a restart of the import ${job}: Freigabe für den Neustart des Imports ${job}
Interfaces for version 2 of the ERP: Schnittstellen für Version 2 des ERP
Give either a text or a file.: Geben Sie entweder einen Text oder eine Datei an.
Suppliers: Lieferanten
Invoices: Rechnungen
Open orders: Offene Bestellungen
Supplier: Lieferant
State: Stand
Paid on: Bezahlt am
History: Verlauf
Ordered: Bestellt
Received: Erhalten
Billed: Berechnet
Still open: Noch offen
due_from: Fällig ab
due_until: Fällig bis
state: Stand
state.waiting: In Prüfung
state.posted: Gebucht
state.exported: Exportiert
state.in_file: In einer Zahlungsdatei
state.paid: Bezahlt
state.settled: Ausgeglichen
state.reversed: Storniert
state.rejected: Zurückgewiesen
state.duplicate: Duplikat
Blocked: Gesperrt
search: Suche
the cash discount: Skonto
outcome.posted: Gebucht
outcome.refused: Abgewiesen
outcome.paid: Bezahlt
outcome.unpaid: Unbezahlt

# The policy and the rules
That account works out another tax than the invoice has.: Dieses Konto errechnet eine andere Steuer, als die Rechnung hat.
The amount is over the approval limit.: Der Betrag liegt über der Freigabegrenze.
It is so large that two people must approve.: Er ist so hoch, dass zwei Personen freigeben müssen.
A model had a hand in this invoice, and its word alone moves no money.: An dieser Rechnung war ein Modell beteiligt, und sein Wort allein bewegt kein Geld.
The last reminder threatens collection.: Die letzte Mahnung droht mit dem Inkasso.
The import changes what customers see.: Der Import ändert, was Kunden sehen.
An account is up to ${digits} digits.: Ein Konto besteht aus bis zu ${digits} Ziffern.
Net and tax make ${sum}, which is not the gross total.: Netto und Steuer ergeben ${sum}, und das ist nicht der Bruttobetrag.
The lines add up to ${sum}, which is not the net total.: Die Positionen ergeben ${sum}, und das ist nicht der Nettobetrag.
The ERP exports what it plans, so its master data is not the cause.: Das ERP exportiert, was es plant; seine Stammdaten sind also nicht die Ursache.
The ERP exports another time than it plans, and that comes first.: Das ERP exportiert eine andere Zeit, als es plant, und das geht vor.
Name the import that was aborted.: Nennen Sie den abgebrochenen Import.
The model failed.: Das Modell ist ausgefallen.

# Fields
about: Hinweise
account: Konto
advance: Anzahlung
amount: Betrag
article: Artikel
at_order_price: Zum Bestellpreis
base: Bemessungsgrundlage
billed: Berechnet
billed_before: Schon berechnet
bookings: Buchungen
buyer_address: Anschrift des Käufers
buyer_name: Käufer
buyer_vat_id: USt-IdNr. des Käufers
category: Kategorie
cause: Ursache
changed_accounts: Geänderte Konten
changed_blocks: Geänderte Sperren
clearing_account: Verrechnungskonto
column: Spalte
columns: Spalten
correction: Korrektur
cost_centre: Kostenstelle
credit: Gutschrift
currency: Währung
customer: Kunde
date: Datum
dates: Datumsformat
day: Tag
decimal: Dezimalzeichen
deducts: Verrechnet
description: Bezeichnung
direct_debit: Lastschrift
doubts: Zweifel
draft: Entwurf
due_date: Fällig am
encoding: Zeichensatz
entry: Beleg
exchange_rate: Wechselkurs
exemption: Befreiung
explanation: Erklärung
files: Dateien
findings: Feststellungen
goods_returned: Ware zurückgegeben
gross_total: Brutto
holds: Enthält
iban: IBAN
invoice: Rechnung
invoices: Rechnungen
issue_date: Rechnungsdatum
item: Gegenstand
kind: Art
language: Sprache
letter: Schreiben
level: Stufe
line: Position
lines: Positionen
net: Netto
net_total: Netto
note: Notiz
number: Nummer
order: Bestellung
order_line: Bestellposition
order_number: Bestellung
order_reference: Bestellnummer
ordered: Bestellt
pages: Seiten
part: Teil
part.supply: Leistung
part.rounding: Rundung
part.third_party: Für Dritte
part.prepaid: Vorausgezahlt
part.deduction: Verrechnung
part.reversal: Storno
per: Je
prepaid: Bereits gezahlt
price: Preis
quantity: Menge
rate: Satz
received: Erhalten
refers_to: Bezieht sich auf
remap: Neu zuordnen
remarks_on_the_invoice: Bemerkungen auf der Rechnung
replaces: Ersetzt
seller_address: Anschrift des Lieferanten
seller_country: Land des Lieferanten
seller_name: Lieferant
seller_vat_id: USt-IdNr. des Lieferanten
sheet: Tabellenblatt
supplier: Lieferant
supply_date: Leistungsdatum
task: Aufgabe
tax: Steuer
tax_key: Steuerschlüssel
tax_total: Steuer
taxes: Steuersätze
the_agent_says: Der Agent sagt
to_pay: Zu zahlen
total: Gesamtbetrag
two_way: Ohne Wareneingang
unit: Einheit
unused_columns: Nicht gelesene Spalten
warnings: Warnungen
kind.suppliers: Lieferanten
kind.bank_accounts: Bankkonten
kind.orders: Bestellungen
kind.receipts: Wareneingänge
decimal.comma: Komma
decimal.point: Punkt
dates.day-first: Tag zuerst
dates.month-first: Monat zuerst
task.summarise: Zusammenfassen
task.translate: Übersetzen
cause.aborted_import: Abgebrochener Import
cause.master_data: Stammdaten
cause.shop_settings: Einstellungen des Shops

# Help beside fields
Only for a line that was not matched, the order line that it bills.: "Nur für eine nicht zugeordnete Position: die Bestellposition, die sie berechnet."
Instead of the usual expense account.: Statt des üblichen Aufwandskontos.
DATEV's key, such as 9, 511 or 94/4; or none.: Der BU-Schlüssel, etwa 9, 511 oder 94/4; oder none für keinen.
The order that it bills; or none.: Die Bestellung, die sie berechnet; oder none für keine.
The number of the invoice that it corrects or cancels; or none.: Die Nummer der Rechnung, die sie korrigiert oder storniert; oder none für keine.
The numbers of the advances that it settles.: Die Nummern der Anzahlungen, die sie verrechnet.
What one of our currency buys of the invoice's.: Was eine Einheit unserer Währung in der Währung der Rechnung wert ist.
For what was prepaid, or is collected for others.: Für Vorausgezahltes oder für Dritte Eingezogenes.
"For a credit: its quantities can be billed again.": "Bei einer Gutschrift: Ihre Mengen können wieder berechnet werden."
It is a credit note.: Es ist eine Gutschrift.
It asks for an advance payment.: Sie fordert eine Anzahlung.
It replaces an earlier invoice.: Sie ersetzt eine frühere Rechnung.
The number of the invoice that it corrects, credits or deducts.: Die Nummer der Rechnung, die sie korrigiert, gutschreibt oder verrechnet.
What it deducts from the gross total as paid before.: Was sie als bereits gezahlt vom Bruttobetrag abzieht.
The seller collects the money.: Der Lieferant zieht das Geld ein.
"A rate of 0 has a category: K for an intra-Community supply, AE for reverse charge, E if exempt.": "Ein Satz von 0 hat eine Kategorie: K für eine innergemeinschaftliche Lieferung, AE für Reverse Charge, E für steuerfrei."
With freight and rebates, so that they add up to the net total.: Mit Fracht und Rabatten, sodass sie zusammen den Nettobetrag ergeben.
By default the header tells.: Sonst entscheidet die Kopfzeile.
For text that is not UTF-8. Excel's own CSV is windows-1252. It is remembered.: Für Text, der nicht UTF-8 ist. Excels eigenes CSV ist windows-1252. Die Angabe wird gemerkt.
Needed only if no number in the file shows it.: Nur nötig, wenn keine Zahl in der Datei es zeigt.
Needed only if no date in the file shows it.: Nur nötig, wenn kein Datum in der Datei es zeigt.
Ask again what the columns hold.: Noch einmal fragen, was die Spalten enthalten.
Name each column that is not yet read as it should be, by its letter or its header.: Nennen Sie jede noch falsch gelesene Spalte mit ihrem Buchstaben oder ihrer Überschrift.
Orders need order, line, supplier, quantity and price. Receipts need receipt, order, line and quantity. Suppliers need id and name.: Bestellungen brauchen Bestellung, Position, Lieferant, Menge und Preis. Wareneingänge brauchen Beleg, Bestellung, Position und Menge. Lieferanten brauchen Nummer und Name.
The import that was aborted.: Der abgebrochene Import.

# Payments and statements
payment-run: Zahllauf
payment-withdrawal: Rücknahme einer Zahlungsdatei
payment-cutover: Beginn der Zahlläufe
invoice-payment: Zahlung einer Rechnung
bank-import: Kontoauszug
bank-line: Kontoumsatz
books.make_payment_file: Die Zahlungsdatei
books.withdraw_payment_file: Eine Zahlungsdatei zurücknehmen
books.mark_payment: Die Zahlung einer Rechnung ändern
books.cut_over: Ältere Rechnungen als bezahlt kennzeichnen
books.assign_bank_line: Einen Kontoumsatz buchen
books.payable: Eine Eingangsrechnung
books.open_item: Eine unserer Rechnungen
Propose the payments that are due, and make a SEPA file of them once a controller has approved.: Die fälligen Zahlungen vorschlagen und nach der Freigabe durch das Controlling als SEPA-Datei ausgeben.
Withdraw a payment file that the bank has never got. The next payment run proposes its invoices again.: Eine Zahlungsdatei zurücknehmen, die die Bank nie erhalten hat. Der nächste Zahllauf schlägt ihre Rechnungen wieder vor.
Block an invoice for payment or lift the block, or say that it was paid elsewhere or is still unpaid.: Eine Rechnung zur Zahlung sperren oder entsperren, oder sie als anderweitig bezahlt oder als unbezahlt kennzeichnen.
Before the first payment run, say up to which due date the posted invoices were paid in another way.: Vor dem ersten Zahllauf angeben, bis zu welcher Fälligkeit die gebuchten Rechnungen anderweitig bezahlt wurden.
Read a bank statement (camt.053), and mark what it shows as paid. Importing it again changes nothing.: Einen Kontoauszug (camt.053) einlesen und Bezahltes kennzeichnen. Ein zweiter Import ändert nichts.
Find out what a line of a statement is for, by an agent or a person, and book it once that is approved.: Durch einen Agenten oder eine Person klären, wofür ein Kontoumsatz ist, und ihn nach der Freigabe buchen.
Payment run of ${day}: Zahllauf vom ${day}
Approve payments of ${total} EUR: Freigabe von Zahlungen über ${total} EUR
"Older invoices are left out until you say which of them are paid, with the workflow payment-cutover: ${count}.": "Ältere Rechnungen bleiben außen vor, bis Sie unter „Beginn der Zahlläufe“ angeben, welche bezahlt sind: ${count}."
The payments were not approved, and nothing is paid.: Die Zahlungen wurden nicht freigegeben, und nichts wird bezahlt.
"There is nothing to pay. Left out: ${count}.": "Es ist nichts zu zahlen. Ausgelassen: ${count}."
"Give ${file} to the bank. It pays ${total} EUR. Left out: ${count}.": "Reichen Sie ${file} bei der Bank ein. Die Datei zahlt ${total} EUR. Ausgelassen: ${count}."
Withdrawal of payment file ${number}: Rücknahme der Zahlungsdatei ${number}
Approve the withdrawal of payment file ${number}: Freigabe der Rücknahme der Zahlungsdatei ${number}
The bank has carried out payment file ${number}, so it cannot be withdrawn.: Die Bank hat die Zahlungsdatei ${number} ausgeführt; sie lässt sich nicht zurücknehmen.
Payment file ${number} is withdrawn. Delete every copy of it.: Die Zahlungsdatei ${number} ist zurückgenommen. Löschen Sie jede Kopie.
Payment of invoice ${number} from ${supplier}: Zahlung der Rechnung ${number} von ${supplier}
Payment of an invoice: Zahlung einer Rechnung
Approve the change to the payment of invoice ${number} from ${supplier}: Freigabe der Änderung an der Zahlung der Rechnung ${number} von ${supplier}
Invoice ${number} is blocked for payment.: Die Rechnung ${number} ist zur Zahlung gesperrt.
Invoice ${number} is no longer blocked.: Die Rechnung ${number} ist nicht mehr gesperrt.
Invoice ${number} counts as paid.: Die Rechnung ${number} gilt als bezahlt.
Invoice ${number} counts as unpaid.: Die Rechnung ${number} gilt als unbezahlt.
Invoices paid until ${day}: Bezahlte Rechnungen bis ${day}
Approve that all invoices due by ${day} are paid: Bestätigung, dass alle bis ${day} fälligen Rechnungen bezahlt sind
"Marked as paid: ${count}. Left to pay: ${rest}.": "Als bezahlt gekennzeichnet: ${count}. Noch zu zahlen: ${rest}."
Statement ${file}: Kontoauszug ${file}
"Lines: ${count}. Matched: ${matched}. Imported before: ${known}. To be assigned: ${open}.": "Umsätze: ${count}. Zugeordnet: ${matched}. Schon importiert: ${known}. Zu klären: ${open}."
Bank line of ${day} for ${amount} ${currency}: Kontoumsatz vom ${day} über ${amount} ${currency}
Bank line: Kontoumsatz
What does the bank line of ${day} for ${amount} ${currency} belong to?: Wofür ist der Kontoumsatz vom ${day} über ${amount} ${currency}?
Approve the booking of the bank line for ${amount} ${currency}: Freigabe der Buchung des Kontoumsatzes über ${amount} ${currency}
The line was assigned before.: Der Umsatz war schon zugeordnet.
The line stays among the open bank lines.: Der Umsatz bleibt unter den offenen Kontoumsätzen.
"Assigned: ${reason}": "Zugeordnet: ${reason}"
"The payment came back: ${reason}": "Die Zahlung kam zurück: ${reason}"
This makes the file with which the bank pays these suppliers.: Damit entsteht die Datei, mit der die Bank diese Lieferanten bezahlt.
If the bank has got this file after all, its invoices will be paid twice.: Hat die Bank diese Datei doch erhalten, werden ihre Rechnungen doppelt bezahlt.
This decides whether the invoice is paid. If its transfer has failed, that holds for all invoices of the transfer.: Das entscheidet, ob die Rechnung bezahlt wird. Ist ihre Überweisung gescheitert, gilt es für alle Rechnungen der Überweisung.
The unpaid invoices will be proposed. Make sure that none of them was paid early, as for a cash discount.: Die unbezahlten Rechnungen werden zur Zahlung vorgeschlagen. Prüfen Sie, dass keine vorzeitig bezahlt wurde, etwa mit Skonto.
The line matches nothing exactly.: Der Umsatz passt zu nichts genau.
Pay what falls due, or loses its cash discount, by this day. By default a week from today.: Zahlen, was bis zu diesem Tag fällig wird oder sein Skonto verliert. Sonst gilt heute in einer Woche.
Its number, or that of the run which has made it.: Ihre Nummer oder die des Vorgangs, der sie erstellt hat.
Its number.: Ihre Nummer.
By default today.: Sonst heute.
Needed only if several have used that number.: Nur nötig, wenn mehrere diese Nummer verwendet haben.
In place of the number.: Statt der Nummer.
Its number or its name.: Seine Nummer oder sein Name.
All that was due by this day counts as paid. The rest can then be proposed.: Was bis zu diesem Tag fällig war, gilt als bezahlt. Der Rest kann dann vorgeschlagen werden.
Of the invoices, or of the payment file.: Der Rechnungen oder der Zahlungsdatei.
If several have used a number, or for one transfer of a file.: Wenn mehrere eine Nummer verwendet haben, oder für eine einzelne Überweisung einer Datei.
Only if the amounts differ.: Nur wenn die Beträge abweichen.
Payment files: Zahlungsdateien
Pay on: Ausführung am
Total: Summe
Transfers: Überweisungen
Booked by the bank: Von der Bank gebucht
Withdrawn: Zurückgenommen
Withdraw: Zurücknehmen
Open bank lines: Offene Kontoumsätze
Purpose: Verwendungszweck
Amount: Betrag
Assign: Zuordnen
outcome.file_made: Datei erstellt
outcome.nothing_due: Nichts fällig
outcome.rejected: Abgelehnt
outcome.withdrawn: Zurückgenommen
outcome.all_booked: Alles gebucht
outcome.lines_open: Umsätze offen
outcome.assigned: Zugeordnet
outcome.unassigned: Nicht zugeordnet
bank_line: Kontoumsatz
bic: BIC
blocked: Gesperrt
came_back: Zurückgekommen
cash_discounts: Skonto
difference: Differenz
differs_by: Abweichung
discount: Skonto
discount_percent: Skonto %
discount_until: Skonto bis
due: Fällig
file: Datei
full_list: Vollständige Liste
is_for: Gehört zu
left_out: Ausgelassen
mark: Kennzeichnen als
numbers: Nummern
our_account: Unser Konto
our_invoices: Unsere Rechnungen
owed: Geschuldet
paid: Bezahlt
paid_invoices: Bezahlte Rechnungen
paid_on: Bezahlt am
paid_until: Bezahlt bis
pay_on: Ausführung am
payment: Zahlung
payment_file: Zahlungsdatei
payment_files: Zahlungsdateien
purpose: Verwendungszweck
reason: Grund
reference: Referenz
run: Vorgang
settled: Ausgeglichen
supplier_id: Kreditor
supplier_invoices: Eingangsrechnungen
transfers: Überweisungen
unpaid_invoices: Unbezahlte Rechnungen
reason.blocked: Die Rechnung ist gesperrt
reason.supplier_blocked: Der Lieferant ist gesperrt
reason.being_corrected: Eine Korrektur wartet auf eine Entscheidung
reason.original_unconfirmed: Sie gehört zu einer älteren, vielleicht bezahlten Rechnung
reason.prepaid: Sie ist vorausbezahlt
reason.cancelled: Sie ist storniert
reason.direct_debit: Der Lieferant zieht sie ein
reason.other_means: Sie wird nicht per Überweisung bezahlt
reason.other_payee: Sie nennt einen anderen Zahlungsempfänger
reason.other_currency: Sie lautet nicht auf Euro
reason.no_account: Die Stammdaten nennen kein SEPA-Konto
reason.credits_exceed: Gutschriften decken alles Fällige
payment.unconfirmed: Vielleicht anderweitig bezahlt
payment.open: Unbezahlt
payment.in_file: In einer Zahlungsdatei
payment.paid: Bezahlt
payment.settled: Nichts zu zahlen
mark.blocked: Gesperrt
mark.unblocked: Nicht mehr gesperrt
mark.paid: Anderweitig bezahlt
mark.unpaid: Unbezahlt
is_for.supplier_invoices: Rechnungen eines Lieferanten
is_for.our_invoices: Unsere Rechnungen
is_for.payment_file: Eine Zahlungsdatei
is_for.returned_payment: Eine zurückgekommene Zahlung
is_for.other: Etwas anderes, etwa Gebühren oder Löhne
difference.discount: Skonto
difference.still_open: Sie bleibt offen
difference.other: Etwas anderes, etwa eine Gebühr
message.balances_differ: "Die Umsätze des Auszugs {statement} ergeben {sum:number}, sein Saldo ändert sich aber um {change:number}; vielleicht fehlt eine Seite."
message.difference_unexplained: "Das ergibt {owed:number}, der Umsatz beträgt aber {paid:number}. Ändern Sie die Nummern, oder geben Sie an, was die Differenz ist."
message.entries_not_booked: "Der Auszug {statement} enthält Umsätze, die die Bank noch nicht gebucht hat; sie bleiben einem späteren überlassen: {count}."
message.invoice_paid_twice: Die Rechnung {number} ist bezahlt oder steht in einer Zahlungsdatei. Vielleicht wurde sie doppelt bezahlt.
message.line_in_other_currency: Der Umsatz lautet auf {currency}, unsere Rechnungen auf {ours}. Um sie trotzdem auszugleichen, wählen Sie als Differenz „Etwas anderes“.
message.money_goes_other_way: Das Geld dieses Umsatzes fließt in die andere Richtung.
message.no_awaited_transfer: Keine solche Überweisung einer Zahlungsdatei {number} wartet auf die Bank.
message.no_open_item: Wir haben keine offene Rechnung {number}.
message.no_part_payment: Eine Eingangsrechnung wird ganz oder gar nicht bezahlt. Sperren Sie sie, und kennzeichnen Sie sie als bezahlt, sobald es auch der Rest ist.
message.no_payment_to_return: Die Bücher kennen keine Zahlung der Rechnung {number}.
message.no_unpaid_invoice: Keine Rechnung {number} ist unbezahlt und außerhalb einer Zahlungsdatei.
message.numbers_needed: Geben Sie die Nummern an, zu denen der Umsatz gehört.
message.several_suppliers: Diese Rechnungen haben verschiedene Lieferanten oder Währungen. Geben Sie den Lieferanten an.
message.transfer_paid_twice: "Die Überweisung von {amount:number} an {supplier} wurde schon gebucht oder nach ihrer Rücknahme neu beauftragt. Vielleicht wurde doppelt bezahlt."

# Corrections and the month's end
invoice-recoding: Umkontierung
invoice-reversal: Storno
period-closing: Monatsabschluss
unbilled-receipts: Ausstehende Rechnungen
books.recode: Die neuen Buchungen
books.reverse: Das Storno
books.close_period: Einen Monat abschließen
Change the account, the cost centre or the tax key of a posted invoice, or split it, before it is exported.: Konto, Kostenstelle oder Steuerschlüssel einer gebuchten Rechnung vor dem Export ändern, oder sie aufteilen.
Take a posted invoice back, before or after its export. Its goods can then be billed again.: Eine gebuchte Rechnung vor oder nach dem Export stornieren. Ihre Ware kann dann wieder berechnet werden.
Close a month, and all before it. What is posted for it later is booked in the next open month.: Einen Monat und alle davor abschließen. Was später für ihn kommt, wird im nächsten offenen Monat gebucht.
List what was received by a day and not billed by then, for the accruals.: Für die Abgrenzung auflisten, was bis zu einem Tag geliefert und noch nicht berechnet war.
Recoding of invoice ${number} from ${supplier}: Umkontierung der Rechnung ${number} von ${supplier}
Recoding of an invoice: Umkontierung einer Rechnung
How should invoice ${number} from ${supplier} be booked?: Wie soll die Rechnung ${number} von ${supplier} gebucht werden?
Approve the recoding of invoice ${number} from ${supplier}: Freigabe der Umkontierung der Rechnung ${number} von ${supplier}
Invoice ${number} cannot be recoded.: Die Rechnung ${number} lässt sich nicht umkontieren.
Invoice ${number} stays as it is.: Die Rechnung ${number} bleibt, wie sie ist.
"Invoice ${number} is recoded: ${reason}": "Die Rechnung ${number} ist umkontiert: ${reason}"
Reversal of invoice ${number} from ${supplier}: Storno der Rechnung ${number} von ${supplier}
Reversal of an invoice: Storno einer Rechnung
Approve the reversal of invoice ${number} from ${supplier}: Freigabe des Stornos der Rechnung ${number} von ${supplier}
Invoice ${number} cannot be reversed.: Die Rechnung ${number} lässt sich nicht stornieren.
"Invoice ${number} is reversed: ${reason}": "Die Rechnung ${number} ist storniert: ${reason}"
Closing of ${month}: Abschluss von ${month}
Approve the closing of ${month}: Freigabe des Abschlusses von ${month}
The month ${month} was closed before.: Der Monat ${month} war schon abgeschlossen.
The month ${month} cannot be closed yet.: Der Monat ${month} lässt sich noch nicht abschließen.
The month ${month} stays open.: Der Monat ${month} bleibt offen.
The month ${month} is closed.: Der Monat ${month} ist abgeschlossen.
More was posted for ${month} meanwhile. Export that, and close the month again.: Für ${month} wurde inzwischen mehr gebucht. Exportieren Sie das, und schließen Sie den Monat dann ab.
Export for ${month}: Export für ${month}
Preview of the export for ${month}: Vorschau des Exports für ${month}
Preview of the export of ${day}: Vorschau des Exports vom ${day}
"Invoices that would be exported: ${count}.": "Rechnungen, die exportiert würden: ${count}."
"Cash discounts: ${count}.": "Skonti: ${count}."
"Invoice ${number} from ${supplier}: The month of ${date} is closed, so it is booked on ${day}.": "Rechnung ${number} von ${supplier}: Der Monat des ${date} ist abgeschlossen, daher wird am ${day} gebucht."
"Invoice ${number} from ${supplier}: Its original has over 20 MB, which DATEV does not take, so it is left out.": "Rechnung ${number} von ${supplier}: Ihr Original hat über 20 MB, die DATEV nicht annimmt, und fehlt daher."
Received and not billed on ${day}: Geliefert und nicht berechnet am ${day}
"Order lines that were received and not billed: ${count}.": "Gelieferte und nicht berechnete Bestellpositionen: ${count}."
The sum leaves out ${currency}, for which the settings have no rate in that month.: In der Summe fehlt ${currency}, wofür die Einstellungen in diesem Monat keinen Kurs nennen.
This changes what was posted.: Das ändert eine Buchung.
A closed month cannot be opened again.: Ein abgeschlossener Monat lässt sich nicht wieder öffnen.
What you leave empty stays as it is.: Was Sie leer lassen, bleibt, wie es ist.
Check its original again afterwards, to post it anew.: Das Original danach erneut prüfen, um es neu zu buchen.
The month, such as 2026-11.: Der Monat, etwa 2026-11.
Only this month, such as 2026-11.: Nur dieser Monat, etwa 2026-11.
Usually the last of a month.: Meist der Letzte eines Monats.
Show what would be exported, and take nothing.: Nur zeigen, was exportiert würde.
Add the invoices' files, linked to their bookings.: Die Belege beilegen, mit ihren Buchungen verknüpft.
Give DATEV the days of supply. Ask your tax adviser first.: Das Leistungsdatum an DATEV übergeben. Fragen Sie vorher Ihre Steuerberatung.
Book the cash discounts that were taken, unless your accountant books them with the bank statement.: Gezogene Skonti buchen, sofern Ihre Buchhaltung das nicht mit dem Kontoauszug tut.
Recode: Umkontieren
Reverse: Stornieren
Booked later on: Später gebucht am
Not billed: Nicht berechnet
Billed without a line: Ohne Position berechnet
outcome.recoded: Umkontiert
outcome.reversed: Storniert
outcome.unchanged: Unverändert
outcome.closed: Abgeschlossen
state.reversal: Storno
booked_anew: Neu gebucht
booked_so_far: Bisher gebucht
check_again: Erneut prüfen
datev: DATEV-Stapel
discounts: Skonti
exported: Exportiert
later_postings_go_to: Spätere Buchungen erhalten das Datum
of: Zu Rechnung
original: Original
originals: Belege
period: Monat
preview: Vorschau
still_being_checked: Noch in Prüfung
supply_dates: Leistungsdatum
totals: Summen
message.exported_before: Die Buchhaltung hat sie schon (Export {export}). Stornieren Sie sie, und prüfen Sie sie erneut.
message.not_in_list: "Die Liste für „{field:name}“ enthält {code} nicht."
message.nothing_changes: So ist sie schon gebucht.
message.only_takes_back: Sie nimmt nur eine andere Rechnung zurück. Um jene wieder zu buchen, prüfen Sie sie erneut.
message.original_stays_reversed: Sie hat eine andere Rechnung ersetzt, die storniert bleibt.
message.payment_unconfirmed: "Die Bücher wissen nicht, ob sie bezahlt ist. Geben Sie das zuerst mit „{workflow:name}“ an."
message.period_not_exported: "Exportieren Sie zuerst seine Buchungen, beginnend mit {period}. Es warten: {count}."
message.period_not_over: Der Monat ist noch nicht zu Ende.
message.reversed_before: Die Rechnung {number} war schon gebucht, und wir haben sie storniert (Vorgang {run}).
message.reversed_in_file: Sie steht in einer Zahlungsdatei, und die Bank zahlt sie, sofern diese nicht zurückgenommen wird. Gezahltes wird mit den nächsten Rechnungen des Lieferanten verrechnet.
message.reversed_in_open_period: "Ihr Monat ist abgeschlossen, daher wird das Storno am {day:date} gebucht."
message.reversed_paid: Sie ist bezahlt. Das wird mit den nächsten Rechnungen des Lieferanten verrechnet, oder er erstattet es.
message.reversed_unpaid: Sie ist unbezahlt, und kein Zahllauf wird sie aufnehmen.
message.taken_back_before: Ein anderer Beleg storniert oder verrechnet sie, oder wartet dafür auf eine Entscheidung (Vorgang {run}).

# An electronic invoice as it is drawn
Invoice: Rechnung
Credit note: Gutschrift
Advance invoice: Anzahlungsrechnung
Corrected invoice: Rechnungskorrektur
Seller: Lieferant
Buyer: Käufer
Trading name: Handelsname
Address: Anschrift
VAT id: USt-IdNr.
Tax number: Steuernummer
Number: Nummer
Date: Datum
Supplied: Geliefert
Order: Bestellung
Reference: Referenz
Refers to: Bezieht sich auf
Line: Pos.
Item: Gegenstand
Quantity: Menge
Unit: Einheit
Price: Preis
VAT %: USt. %
Net: Netto
Category: Kategorie
Tax: Steuer
Totals: Summen
Allowances: Nachlässe
Charges: Zuschläge
Gross: Brutto
For others: Für Dritte
Paid before: Bereits gezahlt
Rounding: Rundung
To pay: Zu zahlen
Payment: Zahlung
Due: Fällig
Payee: Zahlungsempfänger
Bank account: Bankkonto
Debited from: Abgebucht von
Terms: Bedingungen
Cash discount %: Skonto %
If paid by: Bei Zahlung bis
Remarks: Bemerkungen
The first 1000 lines: Die ersten 1000 Positionen

# Findings about an invoice
message.account_has_other_tax: Das Konto {account} errechnet eine andere Steuer, als diese Rechnung hat ({tax}).
message.account_too_long: Das Konto {account} hat mehr als {digits} Stellen; DATEV hielte es für ein Personenkonto.
message.advance_invoice: "Sie fordert {amount:number} im Voraus, wofür kein Wareneingang bürgen kann."
message.advance_not_deducted: "Die Anzahlung {number} über {total:number} ist offen, und diese Rechnung verrechnet sie nicht."
message.billed_abroad: Sie ist an einen Kunden in {country} gerichtet, daher ist ihre Steuer nicht sicher.
message.cancels_invoice: Sie storniert die Rechnung {number}, deren Ware dann wieder berechnet werden kann.
message.cannot_deduct: "Nicht alle von {numbers} sind gebucht und noch offen, oder sie ergeben nicht die vorausgezahlten {amount:number}."
message.cannot_replace: Die Rechnung {number} ist nicht gebucht, schon storniert, in einer anderen Währung oder nicht das, was diese Gutschrift ganz zurücknimmt.
message.charges_over_tolerance: "Nebenkosten von {billed:number} stehen nicht in der Bestellung und liegen über den {allowed:number}, die ohne Rückfrage durchgehen."
message.collected: "Der Lieferant zieht sie ein ({means:name}), sie darf also nicht noch einmal bezahlt werden."
message.corrects_invoice: Sie bezieht sich auf die Rechnung {number}; achten Sie darauf, dass nicht beide bezahlt werden.
message.credit_note: "Es ist eine Gutschrift über {amount:number}; eine Person muss sagen, wofür."
message.dated_ahead: "Die Rechnung ist auf den {date:date} datiert, über einen Monat voraus."
message.deducts_advance: "Sie verrechnet die Rechnung {number} über {total:number}."
message.due_before_issue: "Sie war am {date:date} fällig, bevor sie geschrieben wurde."
message.duplicate_invoice: Sie ist ein Duplikat von {number} (Vorgang {run}).
message.field_needed: "Zum Buchen füllen Sie „{field:name}“ aus."
message.foreign_vat: "Sie berechnet {rate:number} Prozent Umsatzsteuer von {country}, die hier keine Vorsteuer ist."
message.iban_check_digits: Die IBAN {account} hat einen Tippfehler, denn ihre Prüfziffern stimmen nicht; lassen Sie sich das Konto auf einem bekannten Weg vom Lieferanten bestätigen.
message.intra_community_unsure: Es ist eine innergemeinschaftliche Lieferung, aber eine USt-IdNr. fehlt oder sie geht in ein anderes Land.
message.item_not_ordered: "Position {line}: {item} steht nicht in der Bestellung."
message.large_rounding: "Sie rundet ihren Betrag um {amount:number}."
message.mandatory_field_missing: "Eine Pflichtangabe nach § 14 UStG fehlt: {what:text}."
message.mandatory_field_not_keyed: "Prüfen Sie, ob diese Pflichtangabe nach § 14 UStG auf der Seite steht, denn sie wurde nicht erfasst: {what:text}."
message.more_lines: Die Rechnung hat {count} Positionen mehr, als hier stehen.
message.more_than_delivered: "Sie berechnet {billed:number} auf die Bestellung {order}, von der {left:number} geliefert und noch nicht berechnet sind."
message.more_than_ordered: "Bestellposition {order_line}: Alle Rechnungen zusammen berechnen die Menge {billed:number}, bestellt wurden aber {ordered:number}."
message.more_than_received: "Bestellposition {order_line}: Alle Rechnungen zusammen berechnen die Menge {billed:number}, eingegangen sind aber {received:number}."
message.no_advance_account: Die Einstellungen nennen kein Konto für Anzahlungen.
message.no_clearing_account: "Die Einstellungen nennen kein Konto für die {amount:number}, die vorausgezahlt sind oder für Dritte eingezogen werden; sie werden nicht gebucht."
message.no_exchange_rate: Die Einstellungen nennen keinen Wechselkurs für {currency} im Monat {month}.
message.no_invoice_lines: Die Rechnung hat keine Positionen, die sich mit der Bestellung abgleichen ließen; sie zählt nur mit ihrem Wert als berechnet.
message.no_order: Die Rechnung nennt keine Bestellung und muss daher kontiert werden.
message.no_tax_key: Die Einstellungen nennen keinen Schlüssel für ihre Steuer ({tax}).
message.not_an_e_invoice: "Sie ist rechtlich keine E-Rechnung, wie größere Lieferanten sie seit {date:date} senden müssen. Ist dieser groß, so ist die Vorsteuer gefährdet; fordern Sie eine an."
message.not_an_iban: "{account} ist keine IBAN, daher lässt sich das Konto nicht prüfen."
message.not_printed: "{value} steht nicht im Text des PDF."
message.number_used_again: Sie hat die Nummer einer Rechnung, die storniert oder verrechnet wurde (Vorgang {run}).
message.order_line_blocked: Die Bestellposition {order_line} ist für Rechnungen gesperrt ({block}).
message.order_of_other_supplier: Die Bestellung ging an den Lieferanten {ordered}, nicht an {billed}.
message.original_unknown: Sie korrigiert die Rechnung {number}, die sich in den Büchern nicht stornieren lässt; achten Sie darauf, dass nicht beide bezahlt werden.
message.other_article: "Position {line}: Sie gilt unserem Artikel {billed}, bestellt wurde aber {ordered}."
message.other_currency: Die Bestellung lautet auf {ordered}, die Rechnung aber auf {billed}.
message.other_customer: Die Rechnung ist an {customer} gerichtet, nicht an uns.
message.other_payee: Das Geld soll an {payee} gehen, nicht an den Lieferanten.
message.other_tax_point: "Ihre Steuer entsteht am {date:date}, in einem anderen Monat als Rechnung und Leistung."
message.other_unit: "Position {line}: berechnet in {billed}, bestellt aber in {ordered}."
message.page_has_other_iban: Ihr XML nennt das Konto {stated}, ihre Seite zeigt aber {printed}.
message.page_has_other_total: "Ihr XML nennt {total:number}, was ihre Seite nicht zeigt."
message.page_not_compared: Ihre Seite hat keinen Text, der sich mit ihrem XML vergleichen ließe.
message.paid_by_card: "Ihre {amount:number} wurden mit Karte bezahlt."
message.payable_over_total: "Sie fordert {payable:number}, also mehr als ihren Gesamtbetrag von {total:number}."
message.prepaid_unknown: "Sie nennt {amount:number} als bereits gezahlt, und keine Anzahlung in den Büchern ergibt das; achten Sie darauf, dass nichts doppelt gebucht wird."
message.price_differs: "Position {line}: Berechnet sind {billed:number}, der Bestellpreis ergibt {ordered:number}."
message.price_over_tolerance: "Position {line}: Berechnet sind {billed:number}, der Bestellpreis ergibt {ordered:number}; das liegt über der Toleranz."
message.replaces_invoice: "Sie ersetzt die Rechnung {number} über {total:number}, die storniert wird. Berechnet sie nur eine Differenz, so ersetzt sie keine."
message.same_total: Sie kann ein Duplikat von {number} (Vorgang {run}) sein, denn der Betrag ist gleich.
message.several_means: Sie nennt mehrere Zahlungsarten ({means}); achten Sie darauf, dass sie nur einmal bezahlt wird.
message.similar_number: Sie kann ein Duplikat von {number} (Vorgang {run}) sein, denn die Nummern unterscheiden sich nur in Trennzeichen.
message.supplier_blocked: Der Lieferant ist in den Stammdaten gesperrt ({block}).
message.tax_key_needs_case: DATEV nimmt den Schlüssel {key} nur mit seinem Sachverhalt L+L nach § 13b, geschrieben wie {key}/4.
message.tax_on_other_lines: "Die Positionen zu {rate:number} Prozent ergeben {computed:number}, die Steuer ist aber auf {stated:number} berechnet."
message.tax_on_other_sum: "Die Steuer ist auf {base:number} berechnet, der Nettobetrag ist aber {net:number}."
message.tax_too_high: "Die Steuer beträgt {tax:number}, auf den Nettobetrag können es aber höchstens {most:number} sein."
message.tax_unknown: "Ihre Steuer (Kategorie {category}, {rate:number} Prozent) lässt sich nicht ohne Rückfrage buchen."
message.taxed_when_paid: Ihre Steuer entsteht erst mit der Zahlung.
message.term_not_handled: "Keine Prüfung berücksichtigt diese Angabe: {term}, angegeben als „{value}“."
message.test_invoice: Sie ist als Test gekennzeichnet.
message.third_party_payment: "Sie zieht {amount:number} für Dritte ein, was keine Bestellung deckt."
message.tied_line_unknown: "Die Position {line} lässt sich der Bestellposition {order_line} nicht zuordnen: Eine von beiden gibt es nicht, oder mehrere Bestellungen haben sie."
message.tied_order_unknown: Der Lieferant hat in den Büchern keine Bestellung {order}.
message.total_over_tolerance: "Bestellposition {order_line}: Alle Rechnungen zusammen berechnen {billed:number} für bestellte {ordered:number}; das liegt über der Toleranz."
message.unknown_account: Das Konto {account} steht nicht in den Stammdaten; lassen Sie es sich auf einem bekannten Weg vom Lieferanten bestätigen.
message.unknown_order: Die Bestellung {order} steht nicht in den Büchern oder gehört nicht zu diesem Lieferanten; die Rechnung muss kontiert werden.
message.unknown_supplier: Der Lieferant {supplier} steht nicht in den Stammdaten oder teilt dort seinen Namen mit einem anderen.
message.unmatched_amounts: "Andere Rechnungen berechnen {unmatched:number} auf diese Bestellung, ohne ihren Positionen zugeordnet zu sein, und diese lässt {left:number} des Gelieferten übrig."
message.untaxed_from_abroad: Sie kommt ohne Umsatzsteuer aus {country}. Bei einer Leistung schulden wir die Steuer vielleicht nach § 13b UStG.
message.unusual_invoice_type: Ihr Typ ist {type}, nicht der einer gewöhnlichen Rechnung; achten Sie darauf, dass nichts doppelt bezahlt wird.
message.unusual_means: Ihre Zahlungsart (Code {means}) ist weder Überweisung noch Karte noch Lastschrift.
message.wrong_amount_payable: "Brutto, Vorauszahlung und Rundung ergeben {computed:number}, als Zahlbetrag ist aber {stated:number} angegeben."
message.wrong_gross_total: "Netto und Steuer ergeben {computed:number}, als Bruttobetrag ist aber {stated:number} angegeben."
message.wrong_line_total: "Die Positionen ergeben {computed:number}, als ihre Summe ist aber {stated:number} angegeben."
message.wrong_net_total: "Positionen, Nachlässe und Zuschläge ergeben {computed:number}, als Nettobetrag ist aber {stated:number} angegeben."
message.wrong_tax_at_rate: "Die Steuer zu {rate:number} Prozent beträgt {computed:number}, angegeben ist aber {stated:number}."
message.wrong_tax_total: "Die Steuern nach Sätzen ergeben {computed:number}, als ihre Summe ist aber {stated:number} angegeben."
message.xml_has_other_total: "Ihre Seite zeigt {printed:number}, ihr XML nennt aber {stated:number}."
message.xml_set_aside: "Ihre Seite wurde statt ihres XML gelesen: {cause:text}."
the supplier's name and address: Name und Anschrift des Lieferanten
its date: das Rechnungsdatum
its currency: die Währung
the kind and quantity of what was supplied: Art und Menge der Leistung
the tax rate or the exemption: der Steuersatz oder die Befreiung
the customer's name and address: Name und Anschrift des Kunden
the supplier's tax number or VAT id: Steuernummer oder USt-IdNr. des Lieferanten
the time of supply: der Zeitpunkt der Leistung
why no tax is charged: der Grund, warum keine Steuer berechnet wird
it is no electronic invoice in law: sie ist rechtlich keine E-Rechnung

message.period_billed: Der Zeitraum ab {date:date} des Dauerauftrags {order} ist schon berechnet (Vorgang {run}).
message.rejected_before: Eine solche Rechnung kam schon einmal und wurde am {date:date} {decision:text}.
message.share_without_rate: Der Anteil von {net:number} braucht einen der Steuersätze der Rechnung.
message.split_does_not_add_up: Die Anteile zu {rate:number} Prozent ergeben {shares:number}, die Rechnung hat dort aber {net:number} netto.
message.standing_order_billed: Sie berechnet den Zeitraum ab {date:date} des Dauerauftrags {order}.
message.standing_order_differs: Der Dauerauftrag {order} lautet auf {amount:number} {currency}, nicht auf {total:number}.
message.standing_order_not_valid: Der Dauerauftrag {order} gilt am {date:date} nicht.
a person has keyed it in: eine Person hat sie erfasst

# Intake, mending and coding
Mail from ${sender}, ${subject}: Mail von ${sender}, ${subject}
No invoice was found in ${file}. Check it as one all the same?: In ${file} wurde keine Rechnung gefunden. Trotzdem als Rechnung prüfen?
"It holds no invoice: ${why}": "Es enthält keine Rechnung: ${why}"
"Invoices passed on to be checked: ${count}.": "Zur Prüfung weitergegebene Rechnungen: ${count}."
Invoice ${number} from ${supplier} cannot be posted as it is: Die Rechnung ${number} von ${supplier} lässt sich so nicht buchen
Confirm the bank account of ${supplier}: Das Bankkonto von ${supplier} bestätigen
Confirm the bank accounts in ${file}: Die Bankkonten in ${file} bestätigen
"${file} was imported without its bank accounts: ${why}": "${file} wurde ohne seine Bankkonten übernommen: ${why}"
Is invoice ${number} from ${supplier} right for your cost centre?: Ist die Rechnung ${number} von ${supplier} für Ihre Kostenstelle sachlich richtig?
Is invoice ${number} from ${supplier} right, though it is over the limit of ${owner}?: Ist die Rechnung ${number} von ${supplier} richtig, obwohl sie über der Grenze von ${owner} liegt?
Tell the supplier that ${number} is rejected? Reject this to send nothing.: Dem Lieferanten mitteilen, dass ${number} zurückgewiesen ist? Wer ablehnt, sendet nichts.
"Rows in the list now: ${count}.": "Zeilen in der Liste: ${count}."
"not an invoice: it is neither XML nor a PDF": "keine Rechnung: Die Datei ist weder XML noch ein PDF"
A change of bank accounts needs a second person. Confirm it with the supplier by a route that you already know.: Eine Änderung der Bankkonten braucht eine zweite Person. Lassen Sie sie sich auf einem bekannten Weg vom Lieferanten bestätigen.
This list says who approves invoices, or which need no approval.: Diese Liste legt fest, wer Rechnungen freigibt oder welche keine Freigabe brauchen.
A new supplier needs a name.: Ein neuer Lieferant braucht einen Namen.
Another supplier has this number.: Ein anderer Lieferant hat diese Nummer.
Pick one of the suppliers in the list.: Wählen Sie einen Lieferanten aus der Liste.
Add or pick the supplier first.: Legen Sie zuerst den Lieferanten an oder wählen Sie ihn.
Give the IBAN.: Geben Sie die IBAN an.
This IBAN has a typing error, since its check digits do not hold.: Diese IBAN hat einen Tippfehler, denn ihre Prüfziffern stimmen nicht.
Choose accounts from the list.: Wählen Sie Konten aus der Liste.
Choose cost centres from the list.: Wählen Sie Kostenstellen aus der Liste.
Choose tax keys from the list.: Wählen Sie Steuerschlüssel aus der Liste.
An invoice without an order needs a cost centre, whose owner approves it.: Eine Rechnung ohne Bestellung braucht eine Kostenstelle, deren Verantwortliche sie freigeben.
For a new supplier or account. Confirm it by a route that you already know. A second person approves it.: Für einen neuen Lieferanten oder ein neues Konto. Lassen Sie sie sich auf einem bekannten Weg bestätigen. Eine zweite Person gibt sie frei.
The number of the supplier that you pick. A new one gets the next number, unless you give one.: Die Nummer des gewählten Lieferanten. Ein neuer bekommt die nächste, wenn Sie keine angeben.
For a new supplier.: Für einen neuen Lieferanten.
To book it in parts. The rate is needed only if the invoice has several.: Um sie in Teilen zu buchen. Der Satz ist nur nötig, wenn die Rechnung mehrere hat.
What came with it.: Was mit ihr kam.
The mail address that hears of a rejection.: Die Mailadresse, die von einer Zurückweisung erfährt.
For text that is not UTF-8. Excel's own CSV is windows-1252.: Für Text, der nicht UTF-8 ist. Excels eigenes CSV ist windows-1252.
outcome.passed_on: Weitergegeben
outcome.no_invoice: Keine Rechnung
action: Was ist zu tun?
action.add_supplier: Den Lieferanten anlegen
action.pick_supplier: Einen vorhandenen Lieferanten wählen
action.add_account: Das Bankkonto hinzufügen
action.replace_account: Das Bankkonto ersetzen
action.key_in: Die Rechnung erfassen
action.check_again: Noch einmal prüfen
list.accounts: Konten
list.cost_centres: Kostenstellen
list.tax_keys: Steuerschlüssel
list.standing_orders: Daueraufträge
attachments: Anhänge
before: Bisher
changes: Änderungen
code: Nummer
expense_account: Aufwandskonto
from: Ab
id: Nummer
items: Einträge
limit: Grenze
list: Liste
months: Monate
now: Neu
owner: Verantwortlich
runs: Vorgänge
sender: Absender
share: Anteil
split: Aufteilung
standing_orders: Daueraufträge
subject: Betreff
to: An
until: Bis
vat_id: USt-IdNr.

# Faults and warnings of an import
message.account_run_out: "{rows:text}: Ein nicht mehr gültiges Bankkonto wurde ausgelassen"
message.amount_differs: "{rows:text}: {column} ist nicht Menge mal Preis abzüglich Rabatt; vielleicht fehlt der Datei ein Rabatt oder eine Preiseinheit"
message.customers_left_out: "{rows:text}: als Konto eines Kunden ausgelassen"
message.grouped_code: "{rows:text}: Eine Nummer oder ein Konto ist wie ein Betrag geschrieben und blieb so; hat eine Tabellenkalkulation die Ziffern gruppiert, exportieren Sie die Spalte als Text"
message.movement_missing: "Zeile {row}: Ihr Wareneingang steht mit einer Bewegungsart in den Büchern; exportieren Sie auch diese Spalte"
message.name_kept: "Zeile {row}: {supplier} behält seinen Namen, denn „{name}“ kann der seiner Bank sein; zum Umbenennen nennen Sie die Spalte Lieferantenname"
message.other_documents_left_out: "{rows:text}: ausgelassen, da der Beleg keine Bestellung ist"
message.receipt_not_done: "{rows:text}: Laut {column} hat der Wareneingang nichts gebracht und zählt als null"
message.supplier_not_imported: "Zeile {row}: Es gibt keinen Lieferanten {supplier}; importieren Sie zuerst die Lieferanten"
message.supplier_renamed: "Zeile {row}: {supplier} heißt jetzt {name}"
message.taken_for_percent: "{rows:text}: {column} wurde als Prozentsatz gelesen; ist es ein Betrag, ordnen Sie die Spalte dem Rabattbetrag zu"
message.totals_left_out: "{rows:text}: als Summe ausgelassen"
message.unit_changed: "Zeile {row}: Position {line} der Bestellung {order} war in {before} und ist jetzt in {unit}; Eingänge und Berechnetes werden nicht umgerechnet, importieren Sie die Wareneingänge daher neu"
message.unit_differs: "Zeile {row}: Sie ist in {unit}, die Bestellung aber in {ordered}"
message.unknown_line: "Zeile {row}: Die Bestellung {order} hat keine Position {line}; importieren Sie zuerst die Bestellungen"
message.unused_block_column: Die Spalte „{column}“ sieht mit Werten wie „{example}“ nach einer Sperre aus, wurde aber nicht gelesen; ist es eine, ordnen Sie sie zu
message.unused_money_column: Die Spalte „{column}“ sieht mit Werten wie „{example}“ nach Geld aus, wurde aber nicht gelesen; bestimmt sie mit, was berechnet werden darf, ordnen Sie sie zu
message.vat_id_taken: "Zeile {row}: Die USt-IdNr. gehört dem Lieferanten {supplier}"
message.zeros_lost: "Zeile {row}: Die Bestellung {order} steht als {stored} in den Büchern; exportieren Sie ihre Nummer als Text, mit ihren Nullen"
row ${number}: Zeile ${number}
rows ${number}: Zeilen ${number}
