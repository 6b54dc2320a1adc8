insert into open_items (number, customer, amount, due) values
    ('AR-2041', 'Kontorhaus Einrichtungen GmbH', '4165.00', current_date - 20),
    ('AR-2057', 'Planwerk Objektmöbel KG', '892.50', current_date - 5),
    ('AR-2063', 'Büroinsel Handels GmbH', '12733.00', current_date + 14);
