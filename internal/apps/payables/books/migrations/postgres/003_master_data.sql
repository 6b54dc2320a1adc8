-- Format 3: what an ERP knows of suppliers and order lines, beyond format 1. It has tables
-- of its own, since one more column would break a user's "insert into suppliers values (…)".

create table supplier_details (
    supplier         text primary key,
    blocked          text,                            -- why nothing may be paid; null if it may
    e_invoice_exempt boolean not null default false
);

create table order_line_details (
    order_number     text not null,
    line             text not null,
    discount         numeric, -- in percent, off the price
    billed_elsewhere numeric, -- the quantity of invoices that these books do not have
    blocked          text, -- why no more may be billed; null if it may
    base_unit        text,
    base_units       numeric, -- how many of base_unit one of the line's unit holds
    account          text,
    cost_centre      text,
    requester        text,
    primary key (order_number, line)
);

-- What people have said of the files that they import.
create table import_layouts (
    header      text primary key, -- a hash of the columns' names
    kind        text not null,    -- empty if only the encoding was told
    encoding    text not null,
    assignments text not null     -- a JSON list
);
