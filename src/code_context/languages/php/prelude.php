<?php
class Exception { function getMessage() {} function getCode() {} function getPrevious() {} }
