# Signing in
From another machine, signing in works only over HTTPS.: Von einem anderen Rechner aus geht die Anmeldung nur über HTTPS.
Name: Name
"Or with a password:": "Oder mit einem Passwort:"
Password: Passwort
Sign in with your company account: Mit dem Firmenkonto anmelden
"Single sign-on did not work. Try again, or ask an admin: the worker's log says why.": "Die Anmeldung mit dem Firmenkonto hat nicht geklappt. Versuchen Sie es noch einmal, oder fragen Sie die Administration: Der Grund steht im Protokoll des Workers."
That sign-in took too long, or began in another browser. Try again.: Die Anmeldung hat zu lange gedauert oder in einem anderen Browser begonnen. Versuchen Sie es noch einmal.
The name or the password is wrong.: Der Name oder das Passwort ist falsch.
"There is no account yet. Where the worker runs, make one:": "Es gibt noch kein Konto. Legen Sie eines an, wo der Worker läuft:"
Too many failed attempts. Wait a minute.: Zu viele Fehlversuche. Warten Sie eine Minute.
You were signed out, so nothing was done.: Sie waren abgemeldet, daher wurde nichts ausgeführt.
message.bad_name_claim: der Anmeldedienst nennt den Namen {name:q}, den kein Konto haben kann; wenden Sie sich an die Administration
message.name_taken: unter dem Namen {person} hat sich schon jemand anderes angemeldet; wenden Sie sich an die Administration
message.no_group: "{person:q} ist in keiner Gruppe, die Bridle nutzen darf; wenden Sie sich an die Administration"
message.password_account: "{person} hat ein Konto mit Passwort; melden Sie sich damit an, oder lassen Sie es auf das Firmenkonto umstellen"

# One's account
Change the password: Passwort ändern
Current password: Bisheriges Passwort
Mail: E-Mail
New password: Neues Passwort
New password again: Neues Passwort wiederholen
Roles: Rollen
The two new passwords differ.: Die beiden neuen Passwörter sind verschieden.
You sign in with your company account. Your password is changed there, and your groups there give your roles.: Sie melden sich mit Ihrem Firmenkonto an. Dort ändern Sie Ihr Passwort, und Ihre Gruppen dort bestimmen Ihre Rollen.
Your account: Ihr Konto
Your password is changed, and you are signed out everywhere else.: Ihr Passwort ist geändert, und Sie sind überall sonst abgemeldet.
at least {count} characters: mindestens {count} Zeichen
message.bad_password: ein Passwort muss {shortest} bis {longest} Bytes lang sein
message.sso_account: "{person} meldet sich mit dem Firmenkonto an; Passwort und Gruppen werden dort gepflegt"
message.wrong_password: das bisherige Passwort ist falsch

# What is confidential
"Only these roles can start it: {roles}": "Nur diese Rollen können das starten: {roles}"
message.hidden_value_given: das würde einen Wert ändern oder wiederholen, den Sie nicht sehen dürfen; überlassen Sie es jemandem, der ihn sieht
message.read_by_hidden_value: das würde mit einem Wert suchen, den Sie nicht sehen dürfen
message.start_for_other_role: diesen Ablauf startet die Rolle {roles}, die {person} nicht hat
