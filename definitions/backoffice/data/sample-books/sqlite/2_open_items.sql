insert into open_items (number, customer, amount, due) values
    ('AR-2041', 'Kontorhaus Einrichtungen GmbH', '4165.00', date('now', '-20 days')),
    ('AR-2057', 'Planwerk Objektmöbel KG', '892.50', date('now', '-5 days')),
    ('AR-2063', 'Büroinsel Handels GmbH', '12733.00', date('now', '+14 days'));
