-- Sample books of Sitzwerk Büromöbel, a maker of office furniture. Every company in them is made up.
-- Amounts and quantities are text, so that they keep their digits.

create table suppliers (
    id              text primary key,          -- the creditor's account
    name            text not null,
    vat_id          text unique,               -- in capitals, without blanks
    ibans           text not null,             -- a JSON list
    expense_account text not null
);

create table orders (
    number   text primary key collate nocase,
    supplier text not null references suppliers,
    currency text not null
);

create table order_lines (
    order_number text not null collate nocase references orders,
    line         text not null,
    article      text,
    description  text,
    quantity     text not null,
    unit         text,
    price        text not null,
    per          text not null default '1',    -- the quantity that the price is for
    two_way      boolean not null default false,
    primary key (order_number, line)
);

create table receipts (
    number       text not null,
    order_number text not null collate nocase,
    line         text not null,
    quantity     text not null,
    day          text,
    primary key (order_number, line, number),
    foreign key (order_number, line) references order_lines
);

create table correspondence (supplier text not null references suppliers, day text not null, order_number text, note text not null);

create table invoices (
    id             integer primary key,
    status         text not null default 'draft' check (status in ('draft', 'posted', 'released')),
    run            text not null,
    supplier       text not null references suppliers,
    number         text not null,
    number_key     text not null,
    credit         boolean not null,
    issue_date     text not null,
    currency       text not null,
    total          text not null,              -- gross; negative for a credit
    order_number   text collate nocase references orders,
    revision       integer,                    -- of two invoices checked against one state of an order, one gets in
    stated         text not null,              -- the invoice as it was read
    file           text not null,              -- the handle of the original
    posted_on      text,
    account        text,
    cost_centre    text,
    goods_returned boolean not null default false,
    note           text,
    export         text,                       -- the batch that took it to accounting
    unique (order_number, revision)
);
create unique index one_entry_per_number on invoices (supplier, number_key, credit) where status <> 'released';
create unique index one_entry_per_run on invoices (run) where status <> 'released';
create index invoices_by_total on invoices (supplier, cast(total as real));

create table invoice_lines (
    invoice      integer not null references invoices,
    order_number text not null collate nocase,
    line         text not null,
    quantity     text not null,
    amount       text not null,
    primary key (order_number, line, invoice)
);

-- Drafts count. A credit counts once it is posted, and frees its quantity only if goods went back.
create view billed as
select l.order_number, l.line, i.run, iif(i.credit and not i.goods_returned, '0', l.quantity) as quantity, l.amount
from invoice_lines l join invoices i on i.id = l.invoice
where i.status = 'posted' or i.status = 'draft' and not i.credit;

create table open_items (number text primary key, customer text not null, amount text not null, due text not null, paid boolean not null default false);

create table reminders (
    id       integer primary key,
    item     text not null references open_items,
    level    integer not null,
    customer text not null,
    letter   text not null,
    written  text not null default current_timestamp
);
create index reminders_by_item on reminders (item, level);

insert into suppliers values
    ('70001', 'Nordrohr Stahl GmbH', 'DE999000101', '["DE46999900010000004100"]', '3400'),
    ('70002', 'Polsterstoffe Elbtal KG', 'DE999000202', '["DE63999900020000005200"]', '3400'),
    ('70003', 'Rollen & Beschläge Südwest GmbH', 'DE999000303', '["DE80999900030000006300"]', '3400'),
    ('70004', 'Holzwerk Tannengrund AG', 'DE999000404', '["DE97999900040000007400"]', '3400'),
    ('70005', 'Glanzklar Gebäudedienste GmbH', 'DE999000505', '["DE17999900050000008500"]', '4250');

insert into orders values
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

insert into receipts values
    ('GR-501', 'PO-1001', '1', '400', '2026-11-02'), ('GR-501', 'PO-1001', '2', '120', '2026-11-02'),
    ('GR-502', 'PO-1002', '1', '100', '2026-11-04'), ('GR-503', 'PO-1003', '1', '2000', '2026-11-05'),
    ('GR-504', 'PO-1004', '1', '40', '2026-11-09'), ('GR-505', 'PO-1005', '1', '200', '2026-11-10');

insert into correspondence values
    ('70001', '2026-10-12', 'PO-1004', 'Agreed a steel surcharge of up to 8 percent on the desk frames.'),
    ('70002', '2026-09-30', null, 'Refused a price rise; prices stay until the end of the year.');

insert into open_items (number, customer, amount, due) values
    ('AR-2041', 'Kontorhaus Einrichtungen GmbH', '4165.00', date('now', '-20 days')),
    ('AR-2057', 'Planwerk Objektmöbel KG', '892.50', date('now', '-5 days')),
    ('AR-2063', 'Büroinsel Handels GmbH', '12733.00', date('now', '+14 days'));
