# ERP version 1: article,available
BEGIN { FS = "," }
{ print $1 " " ($2 > 0 ? "in-stock" : "sold-out") }
