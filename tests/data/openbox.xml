<!-- With no mouse bindings, openbox does not hold a click back, and so no key can overtake one. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <mouse/>
</openbox_config>
