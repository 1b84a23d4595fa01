"""The evidence page. A method's view prepares plain values, and its template in `templates/` lays them out."""
