/** The class library of scav-jvm. It is compiled against nothing but itself. */
module java.base {}
