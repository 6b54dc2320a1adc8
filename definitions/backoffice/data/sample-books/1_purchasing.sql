-- Sample books of Sitzwerk Büromöbel, a maker of office furniture. Every company in them is made up.

insert into suppliers (id, name, vat_id, ibans, expense_account) values
    ('70001', 'Nordrohr Stahl GmbH', 'DE999000101', '["DE46999900010000004100"]', '3400'),
    ('70002', 'Polsterstoffe Elbtal KG', 'DE999000202', '["DE63999900020000005200"]', '3400'),
    ('70003', 'Rollen & Beschläge Südwest GmbH', 'DE999000303', '["DE80999900030000006300"]', '3400'),
    ('70004', 'Holzwerk Tannengrund AG', 'DE999000404', '["DE97999900040000007400"]', '3400'),
    ('70005', 'Glanzklar Gebäudedienste GmbH', 'DE999000505', '["DE17999900050000008500"]', '4250');

insert into orders (number, supplier, currency) values
    ('PO-1001', '70001', 'EUR'), ('PO-1002', '70002', 'EUR'), ('PO-1003', '70003', 'EUR'),
    ('PO-1004', '70001', 'EUR'), ('PO-1005', '70004', 'EUR'), ('PO-1006', '70002', 'EUR');

insert into order_lines (order_number, line, article, description, quantity, unit, price, per) values
    ('PO-1001', '1', 'SR-30', 'Steel tube 30 x 2 mm', '400', 'MTR', '4.80', '1'),
    ('PO-1001', '2', 'GF-140', 'Gas spring 140 mm', '120', 'C62', '11.50', '1'),
    ('PO-1002', '1', 'WS-GR', 'Wool fabric, grey', '150', 'MTR', '18.40', '1'),
    ('PO-1003', '1', 'DR-65', 'Twin castor 65 mm', '2000', 'C62', '95.00', '100'),
    ('PO-1004', '1', 'TG-E2', 'Desk frame, electric', '40', 'C62', '142.00', '1'),
    ('PO-1005', '1', 'EP-160', 'Oak desk top 160 x 80', '200', 'C62', '86.00', '1'),
    ('PO-1006', '1', 'KS-40', 'Seat foam 40 mm', '300', 'C62', '6.20', '1');

insert into receipts (number, order_number, line, quantity, day) values
    ('GR-501', 'PO-1001', '1', '400', '2026-11-02'), ('GR-501', 'PO-1001', '2', '120', '2026-11-02'),
    ('GR-502', 'PO-1002', '1', '100', '2026-11-04'), ('GR-503', 'PO-1003', '1', '2000', '2026-11-05'),
    ('GR-504', 'PO-1004', '1', '40', '2026-11-09'), ('GR-505', 'PO-1005', '1', '200', '2026-11-10');

insert into correspondence (supplier, day, order_number, note) values
    ('70001', '2026-10-12', 'PO-1004', 'Agreed a steel surcharge of up to 8 percent on the desk frames.'),
    ('70002', '2026-09-30', null, 'Refused a price rise; prices stay until the end of the year.');
