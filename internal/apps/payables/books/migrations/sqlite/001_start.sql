-- Format 1: the books as release 1 made them. Its files kept no record of migrations,
-- so each statement leaves alone what is already there.
--
-- Amounts and quantities are text, so that they keep their digits. The generated and the
-- real columns, the views and the trigger serve only the SQL that release 1's runs carry.

create table if not exists suppliers (
    id              text primary key,          -- the creditor's account
    name            text not null,
    vat_id          text unique,               -- in capitals, without blanks
    ibans           text not null,             -- a JSON list
    expense_account text
);

create table if not exists orders (
    number   text primary key collate nocase,
    supplier text not null references suppliers,
    currency text not null,
    roughly  text as (ltrim(replace(replace(replace(replace(upper(number), ' ', ''), '-', ''), '/', ''), '.', ''), '0'))
);
create index if not exists orders_without_zeros on orders (ltrim(number, '0'));

create table if not exists order_lines (
    order_number text not null collate nocase references orders,
    line         text not null,
    article      text,
    description  text,
    quantity     text not null,
    unit         text,
    price        text not null,
    per          text not null default '1',    -- the quantity that the price is for
    two_way      boolean not null default false,
    deleted      boolean not null default false,
    primary key (order_number, line)
);

create table if not exists receipts (
    number       text not null,
    order_number text not null collate nocase,
    line         text not null,
    quantity     text not null,
    day          text,
    movement     text not null default '101',  -- SAP's type: 101 is a receipt, and 122 a return
    primary key (order_number, line, number, movement),
    foreign key (order_number, line) references order_lines
);

create table if not exists correspondence (supplier text not null references suppliers, day text not null, order_number text, note text not null);

create table if not exists invoices (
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
    unmatched      real not null default 0,    -- what it bills beside the lines of an order
    named_order    text,
    named_roughly  text as (ltrim(replace(replace(replace(replace(upper(named_order), ' ', ''), '-', ''), '/', ''), '.', ''), '0')),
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
create unique index if not exists one_entry_per_number on invoices (supplier, number_key, credit) where status <> 'released';
create unique index if not exists one_entry_per_run on invoices (run) where status <> 'released';
create index if not exists invoices_by_rough_number on invoices (supplier, replace(replace(number_key, '-', ''), '0', ''));
create index if not exists invoices_unmatched on invoices (named_roughly) where unmatched > 0;
create index if not exists invoices_by_export on invoices (export);
create index if not exists invoices_by_total on invoices (supplier, cast(total as real));

create table if not exists invoice_lines (
    invoice      integer not null references invoices,
    order_number text not null collate nocase,
    line         text not null,
    quantity     text not null,
    amount       text not null,
    received     real not null,                -- when the invoice was checked
    primary key (order_number, line, invoice)
);
create index if not exists invoice_lines_by_invoice on invoice_lines (invoice);

create view if not exists received as
select order_number, line, (select round(total(quantity), 6) from receipts r where r.order_number = l.order_number and r.line = l.line) as quantity
from order_lines l;

-- Drafts count. A credit counts once it is posted, and frees its quantity only if goods went back.
create view if not exists billed as
select l.order_number, l.line, i.run, iif(i.credit and not i.goods_returned, '0', l.quantity) as quantity, l.amount
from invoice_lines l join invoices i on i.id = l.invoice
where i.status = 'posted' or i.status = 'draft' and not i.credit;

create trigger if not exists no_posting_for_returned_goods before update of status on invoices
when new.status = 'posted' and not new.credit and exists (
    select 1 from invoice_lines l join received r using (order_number, line)
    where l.invoice = new.id and r.quantity < l.received
      and r.quantity < (select round(total(quantity), 6) from billed b where b.order_number = l.order_number and b.line = l.line))
begin
    select raise(abort, 'goods have gone back since the invoice was checked; run it again');
end;

create table if not exists open_items (number text primary key, customer text not null, amount text not null, due text not null, paid boolean not null default false);

create table if not exists reminders (
    id       integer primary key,
    item     text not null references open_items,
    level    integer not null,
    customer text not null,
    letter   text not null,
    written  text not null default current_timestamp
);
create index if not exists reminders_by_item on reminders (item, level);
