# ERP version 1: article,euros
BEGIN { FS = "," }
{ printf "%s %.2f EUR\n", $1, $2 }
